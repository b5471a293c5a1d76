# A site tool that builds sdirect as a part of itself.
cmake_minimum_required(VERSION 3.22)
project(tool LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)

include(FetchContent)
FetchContent_Declare(sdirect GIT_REPOSITORY "${SDIRECT_URL}" GIT_TAG main)
FetchContent_MakeAvailable(sdirect)

include(CTest)
if(NOT BUILD_TESTING OR CMAKE_BUILD_TYPE OR TARGET sdirect_command)
  message(FATAL_ERROR "sdirect has changed this project's settings, or builds more than it needs")
endif()

add_executable(tool ../../../examples/submit_and_wait.cpp)
target_link_libraries(tool PRIVATE sdirect::sdirect)
set_target_properties(tool PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
install(TARGETS tool)
