cmake_minimum_required(VERSION 3.22)
project(sdirect VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Submit, track and cancel Slurm jobs through libslurm")

option(SDIRECT_COMMAND "Build the command too" ${PROJECT_IS_TOP_LEVEL})
option(SDIRECT_WERROR "Treat warnings as errors" OFF)
# These are one for a whole build, so a project that includes this one must find them untouched.
if(PROJECT_IS_TOP_LEVEL)
  include(CMakeDependentOption)
  cmake_dependent_option(BUILD_TESTING "Build the tests, benchmarks and examples" ON
                         SDIRECT_COMMAND OFF)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# An installed copy must still find a libslurm that has its own prefix.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -ffunction-sections -fdata-sections
                    $<$<BOOL:${SDIRECT_WERROR}>:-Werror>)
# GCC raises these inside std::string and std::optional, for correct code.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-maybe-uninitialized>")

include(cmake/Dependencies.cmake)

file(GLOB library_sources CONFIGURE_DEPENDS src/*/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/[^/]*$")

add_library(sdirect_static STATIC ${library_sources})
target_include_directories(sdirect_static PUBLIC include src)
target_compile_definitions(sdirect_static PRIVATE SDIRECT_VERSION="${PROJECT_VERSION}"
  SDIRECT_SLURM_API=${Slurm_API} SDIRECT_SLURM_COMMANDS="${Slurm_COMMAND_DIR}")
# Slurm's plugins must find these two, which src/slurm/start.cpp defines, in a program too.
target_link_options(sdirect_static INTERFACE
  LINKER:--export-dynamic-symbol=slurm_xsignal LINKER:--export-dynamic-symbol=slurmdbd_msg_type_2_str)
target_link_libraries(sdirect_static
  PUBLIC fmt::fmt-header-only
  PRIVATE Slurm::slurm sdirect_toml Threads::Threads ${CMAKE_DL_LIBS})

add_library(sdirect SHARED $<TARGET_OBJECTS:sdirect_static>)
add_library(sdirect::sdirect ALIAS sdirect)
target_include_directories(sdirect PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(sdirect PUBLIC cxx_std_20)
target_link_libraries(sdirect PRIVATE Slurm::slurm Threads::Threads ${CMAKE_DL_LIBS})
# Its threads run until the process ends, so it must never be unloaded.
set(exports "${PROJECT_SOURCE_DIR}/cmake/exports.map")
target_link_options(sdirect PRIVATE LINKER:-z,nodelete LINKER:--gc-sections LINKER:--no-undefined
                    "LINKER:--version-script=${exports}")
# A field that is added to a public struct changes the ABI, so each minor version has its own.
set_target_properties(sdirect PROPERTIES LINK_DEPENDS "${exports}" VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

if(SDIRECT_COMMAND)
  include(cmake/Command.cmake)
endif()
include(cmake/Install.cmake)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Package.cmake)
  if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(examples)
    add_subdirectory(tests)
  endif()
endif()
