include(Catch)

add_library(test_support STATIC support/lab.cpp support/private_cluster.cpp)
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC
  COMMAND_FOLDER="$<TARGET_FILE_DIR:sdirect_command>" TEST_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(test_support PUBLIC sdirect_static nlohmann_json::nlohmann_json)
add_dependencies(test_support sdirect_command)

foreach(kind unit cluster)
  file(GLOB sources CONFIGURE_DEPENDS ${kind}/*.cpp)
  add_executable(${kind}_tests ${sources})
  target_include_directories(${kind}_tests PRIVATE .)
  target_compile_options(${kind}_tests PRIVATE -O0)
  target_link_libraries(${kind}_tests PRIVATE sdirect_static Slurm::slurm Catch2::Catch2WithMain)
  # Each case runs in a process of its own, as libslurm reads its configuration only once.
  catch_discover_tests(${kind}_tests TEST_PREFIX "${kind}: " PROPERTIES TIMEOUT 300)
endforeach()
target_link_libraries(cluster_tests PRIVATE test_support)

add_library(spank_greeting MODULE programs/spank_greeting.cpp)
set_target_properties(spank_greeting PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET default)
target_include_directories(spank_greeting SYSTEM PRIVATE ${Slurm_INCLUDE_DIR})

add_executable(example_submit_and_wait ../examples/submit_and_wait.cpp)
target_link_libraries(example_submit_and_wait PRIVATE sdirect::sdirect)
add_dependencies(cluster_tests spank_greeting example_submit_and_wait)

add_executable(bare programs/bare.cpp)
target_include_directories(bare PRIVATE ../src)
target_link_libraries(bare PRIVATE Slurm::slurm)
target_link_options(bare PRIVATE LINKER:--as-needed)
add_executable(bench_main bench/main.cpp bench/measure.cpp)
set_target_properties(bench_main PROPERTIES OUTPUT_NAME benchmarks)
target_link_libraries(bench_main PRIVATE test_support Slurm::slurm)
add_dependencies(bench_main bare)
