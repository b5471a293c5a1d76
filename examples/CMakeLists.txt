# A project of its own too: cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.22)
project(sdirect_examples LANGUAGES CXX)

if(NOT TARGET sdirect::sdirect)
  find_package(sdirect 0.1 REQUIRED)
endif()

foreach(example submit_and_wait health_check rerun_failures monitor)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE sdirect::sdirect)
endforeach()
