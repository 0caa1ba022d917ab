# Runs at install time: copies the toolchain's libraries that the program loads, and points it at them.
set(prefix $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX})
# MKL chooses among these by the CPU, and CUDA's compiler library is opened at first use.
file(GLOB opened_later ${toolchain_libraries}/libmkl_def.so.* ${toolchain_libraries}/libmkl_mc3.so.*
  ${toolchain_libraries}/libmkl_avx*.so.* ${toolchain_libraries}/libmkl_vml_*.so.*
  ${toolchain_libraries}/libcaffe2_nvrtc.so ${toolchain_libraries}/libnvrtc*.so.*)
execute_process(COMMAND ldd ${program} OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "=> /[^\n]+ \\(" linked "${listing}")
list(TRANSFORM linked REPLACE "^=> | \\($" "")
list(FILTER linked EXCLUDE REGEX "^(/usr)?/lib")
foreach(library IN LISTS linked opened_later)
  file(REAL_PATH ${library} real)
  list(APPEND copied ${real})
endforeach()
file(INSTALL ${copied} DESTINATION ${CMAKE_INSTALL_PREFIX}/lib/zouave USE_SOURCE_PERMISSIONS MESSAGE_NEVER)
# ldd gives one name of each, and a library may be asked for by any: libomp is also libgomp.
file(GLOB names ${toolchain_libraries}/*.so*)
foreach(library IN LISTS names linked)
  file(REAL_PATH ${library} real)
  cmake_path(GET library FILENAME name)
  cmake_path(GET real FILENAME real_name)
  list(FIND copied ${real} position)
  if(position GREATER -1 AND NOT name STREQUAL real_name)
    file(CREATE_LINK ${real_name} ${prefix}/lib/zouave/${name} SYMBOLIC)
  endif()
endforeach()
execute_process(COMMAND ${toolchain_libraries}/../bin/patchelf --force-rpath --set-rpath "$ORIGIN/../lib/zouave"
  ${prefix}/bin/zouave COMMAND_ERROR_IS_FATAL ANY)
