# No installed file names its prefix, so the tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS sdirect EXPORT sdirect INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/sdirect TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/sdirect)
install(EXPORT sdirect NAMESPACE sdirect:: FILE sdirectTargets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(sdirectConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/sdirectConfig.cmake ${PROJECT_BINARY_DIR}/sdirectConfigVersion.cmake
        DESTINATION ${package_folder})

file(RELATIVE_PATH headers_from_pkgconfig
     "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/sdirect.pc.in sdirect.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/sdirect.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(SDIRECT_COMMAND)
  install(TARGETS sdirect_command)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/share/man/ TYPE MAN)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/share/bash-completion ${PROJECT_BINARY_DIR}/share/zsh
          TYPE DATA)
  install(FILES README.md CHANGELOG.md TYPE DOC)
  install(DIRECTORY docs examples TYPE DOC)

  set(shared_folder ${CMAKE_INSTALL_DATADIR}/sdirect)
  install(FILES integrations/reframe/sdirect_reframe.py DESTINATION ${shared_folder}/reframe)
  file(GLOB settings CONFIGURE_DEPENDS integrations/snakemake/*.yaml)
  file(GLOB scripts CONFIGURE_DEPENDS integrations/snakemake/sdirect-*)
  install(FILES ${settings} DESTINATION ${shared_folder}/snakemake)
  install(PROGRAMS ${scripts} DESTINATION ${shared_folder}/snakemake)
endif()
