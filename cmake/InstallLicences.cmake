# Runs at install time. It takes every package of the toolchain, as some are compiled in from headers.
set(licences ${CMAKE_INSTALL_PREFIX}/share/doc/zouave/licences)
set(packages "")
file(GLOB records ${toolchain_libraries}/../conda-meta/*.json)
foreach(record IN LISTS records)
  file(READ ${record} json)
  foreach(field IN ITEMS name version license extracted_package_dir)
    string(JSON ${field} ERROR_VARIABLE absent GET "${json}" ${field})
  endforeach()
  string(APPEND packages "${name} ${version}: ${license}\n")
  # The installer's cache has the texts, unless it has been emptied.
  file(INSTALL ${extracted_package_dir}/info/licenses/ DESTINATION ${licences}/${name} OPTIONAL
    MESSAGE_NEVER FILE_PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
endforeach()
file(WRITE $ENV{DESTDIR}${licences}/packages.txt "${packages}")
