file(GLOB command_sources CONFIGURE_DEPENDS src/cli/*.cpp)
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
  DEPENDS sdirect_command cmake/WriteManual.cmake
  VERBATIM)
add_custom_target(sdirect_manual ALL DEPENDS ${pages})
