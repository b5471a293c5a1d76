cmake_minimum_required(VERSION 3.22)
project(sdirect VERSION 0.1.0 LANGUAGES CXX)

option(BUILD_TESTING "Build the tests, benchmarks and examples" ${PROJECT_IS_TOP_LEVEL})
option(SDIRECT_WERROR "Treat warnings as errors" OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -ffunction-sections -fdata-sections
                    $<$<BOOL:${SDIRECT_WERROR}>:-Werror>)
# GCC raises these inside std::string and std::optional, for correct code.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-maybe-uninitialized>")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(Dependencies)

file(GLOB library_sources CONFIGURE_DEPENDS src/*/*.cpp)
file(GLOB command_sources CONFIGURE_DEPENDS src/cli/*.cpp)
list(REMOVE_ITEM library_sources ${command_sources})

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
target_include_directories(sdirect PUBLIC include)
target_compile_features(sdirect PUBLIC cxx_std_20)
target_link_libraries(sdirect PRIVATE Slurm::slurm Threads::Threads ${CMAKE_DL_LIBS})
# Its threads run until the process ends, so it must never be unloaded.
target_link_options(sdirect PRIVATE LINKER:-z,nodelete LINKER:--gc-sections LINKER:--no-undefined)
set_target_properties(sdirect PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

add_executable(sdirect_command ${command_sources})
set_target_properties(sdirect_command PROPERTIES OUTPUT_NAME sdirect)
target_link_libraries(sdirect_command
  PRIVATE sdirect_static CLI11::CLI11 nlohmann_json::nlohmann_json)
target_link_options(sdirect_command PRIVATE LINKER:--gc-sections)

# Loading libstdc++ would add a fifth to the time that a status takes.
include(CheckLinkerFlag)
check_linker_flag(CXX "-static-libstdc++;-static-libgcc" SDIRECT_STATIC_RUNTIME)
if(SDIRECT_STATIC_RUNTIME)
  target_link_options(sdirect_command PRIVATE -static-libstdc++ -static-libgcc)
endif()

# The command writes its own manual pages and completions.
set(pages "${PROJECT_BINARY_DIR}/share/man/man1/sdirect.1")
add_custom_command(OUTPUT ${pages}
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:sdirect_command>
          -DFOLDER=${PROJECT_BINARY_DIR}/share -P ${PROJECT_SOURCE_DIR}/cmake/WriteManual.cmake
  DEPENDS sdirect_command cmake/WriteManual.cmake)
add_custom_target(sdirect_manual ALL DEPENDS ${pages})

if(BUILD_TESTING AND PROJECT_IS_TOP_LEVEL)
  enable_testing()
  add_subdirectory(tests)
endif()
