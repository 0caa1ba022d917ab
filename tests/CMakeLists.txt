find_package(GTest REQUIRED)

include(GoogleTest)
enable_testing()

add_library(zouave_process STATIC support/dumps.cc support/process.cc)
target_include_directories(zouave_process PUBLIC .)
target_compile_definitions(zouave_process PRIVATE ZOUAVE_PROGRAM="${PROJECT_BINARY_DIR}/bin/zouave")
target_link_libraries(zouave_process PUBLIC zouave_base zouave_proto ${json} PRIVATE zouave_warnings)

file(GLOB test_sources CONFIGURE_DEPENDS *_test.cc support/mock_http.cc)
set(tested zouave_library httplib::httplib)
if(ZOUAVE_SANITIZER STREQUAL thread)
  # The others go through gRPC, whose own locks TSan cannot see.
  set(test_sources batcher_test.cc feed_test.cc service_test.cc)
  set(tested zouave_server)
  include_directories(${PROJECT_BINARY_DIR}/modules/train) # For its header of seeded choices.
endif()
add_executable(zouave_tests ${test_sources} support/fixtures.cc)
target_compile_definitions(zouave_tests PRIVATE
  ZOUAVE_ROOT="${PROJECT_SOURCE_DIR}" ZOUAVE_TEST_CACHE="${CMAKE_CURRENT_BINARY_DIR}/cache")
target_compile_options(zouave_tests PRIVATE -O0)
target_link_libraries(zouave_tests PRIVATE zouave_warnings zouave_process ${tested} GTest::gmock_main)
gtest_discover_tests(zouave_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
# Without VNNI, 8-bit sums can saturate.
add_test(NAME Int8.OnAvx2 COMMAND zouave_tests --gtest_filter=Int8.*)
set_tests_properties(Int8.OnAvx2 PROPERTIES ENVIRONMENT ONEDNN_MAX_CPU_ISA=AVX2)

add_executable(zouave_fuzzer fuzz/fuzzer.cc support/mock_http.cc)
target_compile_definitions(zouave_fuzzer PRIVATE ZOUAVE_MODEL="${ZOUAVE_MODEL}"
  ZOUAVE_TINY_MODEL="${CMAKE_CURRENT_SOURCE_DIR}/fixtures/tiny-camembert")
target_link_options(zouave_fuzzer PRIVATE -fsanitize=fuzzer)
target_link_libraries(zouave_fuzzer PRIVATE zouave_warnings zouave_process zouave_ingest zouave_io zouave_train
  httplib::httplib)

file(GLOB benchmark_sources CONFIGURE_DEPENDS ../benchmarks/*.cc)
add_executable(zouave_benchmark ${benchmark_sources})
target_compile_definitions(zouave_benchmark PRIVATE ZOUAVE_MODEL="${ZOUAVE_MODEL}"
  ZOUAVE_PEERS_SCRIPT="${PROJECT_SOURCE_DIR}/benchmarks/peers/measure.py")
target_link_libraries(zouave_benchmark PRIVATE zouave_warnings zouave_process zouave_io zouave_train
  DNNL::dnnl)

# Only so that the linter knows how it is compiled.
add_executable(zouave_example ../examples/library/where.cc)
target_compile_definitions(zouave_example PRIVATE ZOUAVE_MODEL="${ZOUAVE_MODEL}")
target_link_libraries(zouave_example PRIVATE zouave_warnings zouave::zouave)
