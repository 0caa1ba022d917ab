# zouave_module(NAME [PUBLIC deps...] [PRIVATE deps...]) builds src/NAME as the target zouave_NAME.
# A module sees only its own headers and those of its dependencies, so a wrong-way include fails.
function(zouave_module name)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cc)
  set(view ${PROJECT_BINARY_DIR}/modules/${name})
  file(MAKE_DIRECTORY ${view}/zouave)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/zouave/${name} ${view}/zouave/${name} SYMBOLIC)
  add_library(zouave_${name} STATIC ${sources})
  target_include_directories(zouave_${name} PUBLIC ${view})
  target_link_libraries(zouave_${name} PRIVATE zouave_warnings ${ARGN})
endfunction()

# Compiles text files into a target, so that the program needs none at run time.
function(zouave_embed_resources target)
  set(files ${ARGN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  foreach(file IN LISTS files)
    file(READ ${file} content)
    cmake_path(GET file FILENAME name)
    string(APPEND RESOURCE_CASES "  if (name == \"${name}\") return R\"resource(${content})resource\";\n")
  endforeach()
  configure_file(${PROJECT_SOURCE_DIR}/cmake/resources.cc.in resources.cc @ONLY)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/resources.cc)
endfunction()
