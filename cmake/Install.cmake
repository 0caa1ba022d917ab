# The component "runtime" is the program with all that it loads, and runs from any folder.
# "development" is the library, for a project that is built with the same toolchain.
include(CMakePackageConfigHelpers)

install(TARGETS zouave COMPONENT runtime)
install(DIRECTORY models proto DESTINATION share/zouave COMPONENT runtime)
install(FILES README.md LICENSE DESTINATION share/doc/zouave COMPONENT runtime)
install(DIRECTORY docs DESTINATION share/doc/zouave COMPONENT runtime)
# scripts/package leaves a gazetteer and its index there.
install(DIRECTORY ${PROJECT_BINARY_DIR}/bundled/ DESTINATION share/zouave COMPONENT runtime OPTIONAL)
install(FILES ${toolchain_libraries}/../ssl/cacert.pem DESTINATION share/zouave COMPONENT runtime)
install(CODE "set(program $<TARGET_FILE:zouave>)\nset(toolchain_libraries ${toolchain_libraries})"
  SCRIPT ${CMAKE_CURRENT_LIST_DIR}/InstallLibraries.cmake
  SCRIPT ${CMAKE_CURRENT_LIST_DIR}/InstallLicences.cmake COMPONENT runtime)
install(DIRECTORY ${PROJECT_BINARY_DIR}/packages/ DESTINATION share/doc/zouave/licences COMPONENT runtime
  FILES_MATCHING PATTERN LICENSE PATTERN dist EXCLUDE PATTERN src EXCLUDE)

install(FILES ${faiss_SOURCE_DIR}/LICENSE DESTINATION share/doc/zouave/licences/faiss COMPONENT runtime)

get_property(modules GLOBAL PROPERTY ZOUAVE_MODULES)
install(TARGETS zouave_library zouave_proto faiss ${modules} EXPORT zouave COMPONENT development)
install(DIRECTORY include/ ${generated}/ TYPE INCLUDE COMPONENT development FILES_MATCHING PATTERN *.h)
set(package_folder lib/cmake/zouave)
install(EXPORT zouave NAMESPACE zouave:: FILE Targets.cmake DESTINATION ${package_folder} COMPONENT development)
configure_package_config_file(cmake/zouave-config.cmake.in zouave-config.cmake INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(zouave-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/Dependencies.cmake ${PROJECT_BINARY_DIR}/zouave-config.cmake
  ${PROJECT_BINARY_DIR}/zouave-config-version.cmake DESTINATION ${package_folder} COMPONENT development)

set(CPACK_GENERATOR TZST)
set(CPACK_THREADS 0)
set(CPACK_PACKAGE_FILE_NAME zouave-${PROJECT_VERSION}-linux-x86_64)
include(CPack)
