cmake_minimum_required(VERSION 4.4)
project(where LANGUAGES CXX)

if(ZOUAVE_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(zouave GIT_REPOSITORY ${ZOUAVE_GIT_URL} GIT_TAG origin/HEAD EXCLUDE_FROM_ALL)
  FetchContent_MakeAvailable(zouave)
else()
  find_package(zouave REQUIRED)
endif()

add_executable(where where.cc)
target_link_libraries(where PRIVATE zouave::zouave)
target_compile_definitions(where PRIVATE ZOUAVE_MODEL="${ZOUAVE_MODEL}")
