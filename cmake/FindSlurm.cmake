# Finds the public libslurm and defines Slurm::slurm. Give a prefix with -DSlurm_ROOT=/opt/slurm.
find_path(Slurm_INCLUDE_DIR slurm/slurm.h)
find_library(Slurm_LIBRARY slurm)
mark_as_advanced(Slurm_INCLUDE_DIR Slurm_LIBRARY)

if(EXISTS "${Slurm_INCLUDE_DIR}/slurm/slurm_version.h")
  file(STRINGS "${Slurm_INCLUDE_DIR}/slurm/slurm_version.h" number
       REGEX "define +SLURM_VERSION_NUMBER")
  string(REGEX MATCH "0x[0-9a-fA-F]+" number "${number}")
  math(EXPR year "${number} >> 16")
  math(EXPR month "(${number} >> 8) & 0xff")
  math(EXPR micro "${number} & 0xff")
  string(REGEX REPLACE "^.$" "0\\0" month "${month}")
  set(Slurm_RELEASE "${year}.${month}")
  set(Slurm_VERSION "${Slurm_RELEASE}.${micro}")
endif()

if(Slurm_LIBRARY AND Slurm_INCLUDE_DIR)
  cmake_path(REPLACE_FILENAME Slurm_INCLUDE_DIR bin OUTPUT_VARIABLE Slurm_COMMAND_DIR)
  # Each release has a number of its own in the library's file name.
  file(REAL_PATH "${Slurm_LIBRARY}" file)
  set(Slurm_API 0)
  if(file MATCHES "\\.so\\.([0-9]+)")
    set(Slurm_API "${CMAKE_MATCH_1}")
  endif()
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Slurm
  REQUIRED_VARS Slurm_LIBRARY Slurm_INCLUDE_DIR
  VERSION_VAR Slurm_VERSION)

if(Slurm_FOUND AND NOT TARGET Slurm::slurm)
  add_library(Slurm::slurm SHARED IMPORTED)
  set_target_properties(Slurm::slurm PROPERTIES
    IMPORTED_LOCATION "${Slurm_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${Slurm_INCLUDE_DIR}")
endif()
