cmake_minimum_required(VERSION 3.28)
project(zouave VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Dependencies.cmake)
include(cmake/Modules.cmake)

add_library(zouave_warnings INTERFACE)
target_compile_options(zouave_warnings INTERFACE -Wall -Wextra -Wshadow -Werror -Wno-missing-field-initializers)

zouave_module(base PRIVATE OpenSSL::Crypto ZLIB::ZLIB CURL::libcurl OpenMP::OpenMP_CXX PUBLIC spdlog::spdlog)
zouave_embed_resources(zouave_base)
zouave_module(text PUBLIC zouave_base PRIVATE sentencepiece utf8proc::utf8proc)
zouave_module(nn PUBLIC zouave_base torch PRIVATE DNNL::dnnl nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX)
set_source_files_properties(src/nn/attention_kernel.cc src/nn/int8_rows.cc PROPERTIES
  COMPILE_OPTIONS "-O3;-ffp-contract=fast;-fno-trapping-math;-fno-math-errno")
set_source_files_properties(src/base/environment.cc PROPERTIES COMPILE_DEFINITIONS ZOUAVE_VERSION="${PROJECT_VERSION}")
zouave_module(kb PUBLIC zouave_text PRIVATE simdjson::simdjson nlohmann_json::nlohmann_json faiss)
zouave_module(link PUBLIC zouave_kb zouave_nn PRIVATE nlohmann_json::nlohmann_json)
zouave_module(train PUBLIC zouave_link PRIVATE sentencepiece protobuf::libprotobuf nlohmann_json::nlohmann_json)
add_executable(zouave src/cli/main.cc)
target_link_libraries(zouave PRIVATE zouave_train)
