find_package(GTest REQUIRED)

include(GoogleTest)
enable_testing()

add_library(zouave_process STATIC support/dumps.cc support/process.cc)
target_include_directories(zouave_process PUBLIC .)
target_compile_definitions(zouave_process PRIVATE ZOUAVE_PROGRAM="$<TARGET_FILE:zouave>")
target_link_libraries(zouave_process PUBLIC zouave_base zouave_proto ${json} PRIVATE zouave_warnings)
add_dependencies(zouave_process zouave)

file(GLOB test_sources CONFIGURE_DEPENDS *_test.cc)
add_executable(zouave_tests ${test_sources} support/fixtures.cc support/mock_http.cc)
target_compile_definitions(zouave_tests PRIVATE
  ZOUAVE_ROOT="${PROJECT_SOURCE_DIR}" ZOUAVE_TEST_CACHE="${CMAKE_CURRENT_BINARY_DIR}/cache")
target_compile_options(zouave_tests PRIVATE -O0)
target_link_libraries(zouave_tests PRIVATE zouave_warnings zouave_process zouave_ingest zouave_server
  zouave_train GTest::gmock_main httplib::httplib ${json})
gtest_discover_tests(zouave_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
# Without VNNI, 8-bit sums can saturate.
add_test(NAME Int8.OnAvx2 COMMAND zouave_tests --gtest_filter=Int8.*)
set_tests_properties(Int8.OnAvx2 PROPERTIES ENVIRONMENT ONEDNN_MAX_CPU_ISA=AVX2)

file(GLOB benchmark_sources CONFIGURE_DEPENDS ../benchmarks/*.cc)
add_executable(zouave_benchmark ${benchmark_sources})
target_compile_definitions(zouave_benchmark PRIVATE ZOUAVE_DEFAULT_MODEL="${ZOUAVE_DEFAULT_MODEL}"
  ZOUAVE_PEERS_SCRIPT="${PROJECT_SOURCE_DIR}/benchmarks/peers/measure.py")
target_link_libraries(zouave_benchmark PRIVATE zouave_warnings zouave_process zouave_io zouave_train
  DNNL::dnnl)
