cmake_minimum_required(VERSION 4.4)
project(zouave VERSION 0.1.0 LANGUAGES C CXX)

option(ZOUAVE_WITH_CUDA "Build FAISS with its GPU index; libtorch must be a CUDA build" OFF)
set(ZOUAVE_CUDA_ARCHITECTURES 70 CACHE STRING "For FAISS. Newer cards compile its PTX at first use")
option(ZOUAVE_BUILD_TESTS "Add the targets zouave_tests and zouave_benchmark" ${PROJECT_IS_TOP_LEVEL})
set(ZOUAVE_SANITIZER "" CACHE STRING "address (with UBSan and the fuzzers) or thread; needs Clang")
set(ZOUAVE_MODEL ${PROJECT_SOURCE_DIR}/models/zouave-1 CACHE INTERNAL "The shipped model")

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Dependencies.cmake)
include(cmake/Modules.cmake)
if(ZOUAVE_SANITIZER)
  include(cmake/Sanitizers.cmake)
endif()

add_library(zouave_warnings INTERFACE)
target_compile_options(zouave_warnings INTERFACE
  -Wall -Wextra -Wshadow -Werror -Wno-missing-field-initializers)

set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
add_library(zouave_proto STATIC proto/zouave/v1/geolocator.proto proto/grpc/health/v1/health.proto)
target_include_directories(zouave_proto SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
target_link_libraries(zouave_proto PUBLIC protobuf::libprotobuf gRPC::grpc++)
protobuf_generate(TARGET zouave_proto IMPORT_DIRS proto PROTOC_OUT_DIR ${generated})
protobuf_generate(TARGET zouave_proto IMPORT_DIRS proto PROTOC_OUT_DIR ${generated}
  LANGUAGE grpc GENERATE_EXTENSIONS .grpc.pb.h .grpc.pb.cc
  PLUGIN protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>)

set(json nlohmann_json::nlohmann_json)
zouave_module(base PUBLIC spdlog::spdlog PRIVATE CURL::libcurl OpenMP::OpenMP_CXX OpenSSL::Crypto ZLIB::ZLIB
  ICU::uc zouave::xxhash)
zouave_module(text PUBLIC zouave_base PRIVATE sentencepiece utf8proc::utf8proc)
zouave_module(nn PUBLIC zouave_base torch PRIVATE DNNL::dnnl OpenMP::OpenMP_CXX ${json})
zouave_module(records PUBLIC zouave_text simdjson::simdjson absl::strings PRIVATE LibXml2::LibXml2 ${json})
zouave_module(kb PUBLIC zouave_records PRIVATE faiss absl::flat_hash_map re2::re2 ${json})
zouave_module(link PUBLIC zouave_kb zouave_nn PRIVATE absl::flat_hash_map ${json})
zouave_module(io PUBLIC zouave_link zouave_proto absl::time PRIVATE re2::re2 ${json})
zouave_module(feed PUBLIC zouave_io PRIVATE absl::flat_hash_map re2::re2)
zouave_module(ingest PUBLIC zouave_kb PRIVATE ICU::uc LibArchive::LibArchive SQLite3::SQLite3 re2::re2 ${json})
zouave_module(train PUBLIC zouave_link PRIVATE sentencepiece protobuf::libprotobuf ${json})
zouave_module(server PUBLIC zouave_feed prometheus-cpp::core
  PRIVATE gRPC::grpc++_reflection httplib::httplib OpenSSL::SSL re2::re2 zouave::rdkafka ${json})
# LLVM's OpenMP, which libtorch uses too, has the call that stops idle threads from spinning.
target_link_libraries(zouave_base PRIVATE omp)

add_library(zouave_library INTERFACE)
add_library(zouave::zouave ALIAS zouave_library)
set_property(TARGET zouave_library PROPERTY EXPORT_NAME zouave)
target_link_libraries(zouave_library INTERFACE zouave_ingest zouave_server zouave_train)
target_include_directories(zouave_library INTERFACE $<INSTALL_INTERFACE:include>)
target_compile_features(zouave_library INTERFACE cxx_std_23)

include(cmake/MapAssets.cmake)
file(GLOB resources CONFIGURE_DEPENDS resources/* web/*)
zouave_embed_resources(zouave_base ${resources} ${map_assets})
set_property(SOURCE src/base/environment.cc PROPERTY COMPILE_DEFINITIONS ZOUAVE_VERSION="${PROJECT_VERSION}")
set_property(SOURCE src/nn/attention_kernel.cc src/nn/int8_rows.cc src/kb/code_scanner.cc
  src/link/scorer.cc PROPERTY
  COMPILE_OPTIONS -O3 -ffp-contract=fast -fno-trapping-math -fno-math-errno)
if(ZOUAVE_WITH_CUDA)
  set_property(SOURCE src/kb/vector_index.cc src/nn/cuda_graphs.cc PROPERTY COMPILE_DEFINITIONS ZOUAVE_WITH_CUDA)
endif()

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cc)
add_executable(zouave ${cli_sources})
target_link_libraries(zouave PRIVATE zouave_warnings zouave_library absl::log_initialize CLI11::CLI11 ${json})
# The program finds its model from its own folder, here as when it is installed.
set_property(TARGET zouave PROPERTY RUNTIME_OUTPUT_DIRECTORY bin)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/zouave)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/models ${PROJECT_BINARY_DIR}/share/zouave/models SYMBOLIC)
# CMake's own search path for an uninstalled program ends in an empty entry, which would load
# libraries from the working folder.
cmake_path(GET XXHASH_LIBRARY PARENT_PATH toolchain_libraries)
set_target_properties(zouave PROPERTIES INSTALL_RPATH ${toolchain_libraries} BUILD_WITH_INSTALL_RPATH ON)
# Flags are parsed once; optimising CLI11's templates would only lengthen the build.
target_compile_options(zouave PRIVATE -O0)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
endif()
if(ZOUAVE_BUILD_TESTS)
  add_subdirectory(tests EXCLUDE_FROM_ALL)
endif()
