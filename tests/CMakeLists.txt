find_package(Eigen3 REQUIRED)
find_package(GTest REQUIRED)
find_package(benchmark REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(reproc++ REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Python3 3.10 REQUIRED)
include(GoogleTest)

set(parsers fuzz/parsers.cpp $<$<BOOL:${OUTBACK_PAGE}>:fuzz/server_parsers.cpp>)
set(parser_definitions OUTBACK_SOURCE="${PROJECT_SOURCE_DIR}" OUTBACK_PAGE=$<BOOL:${OUTBACK_PAGE}>)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
outback_program(outback_tests ${sources} ${parsers})
outback_batch(outback_tests engine/sampler_test.cpp)
add_dependencies(outback_tests outback)
target_include_directories(outback_tests PRIVATE .)
target_link_libraries(outback_tests PRIVATE
  outback::tools Eigen3::Eigen GTest::gtest_main GTest::gmock nlohmann_json::nlohmann_json rapidcheck reproc++)
target_compile_definitions(outback_tests PRIVATE ${parser_definitions}
  OUTBACK_PROGRAM="$<TARGET_FILE:outback>" OUTBACK_CMAKE="${CMAKE_COMMAND}" OUTBACK_PYTHON="${Python3_EXECUTABLE}")
set_source_files_properties(tools/cluster_test.cpp PROPERTIES
  COMPILE_DEFINITIONS OUTBACK_MPIRUN="$<$<BOOL:${OUTBACK_MPI}>:${MPIEXEC_EXECUTABLE}>")
# Light optimisation compiles much faster, and assertions stay on in the headers under test.
target_compile_options(outback_tests PRIVATE -O1 -UNDEBUG)
gtest_discover_tests(outback_tests DISCOVERY_MODE PRE_TEST
  PROPERTIES ENVIRONMENT RC_PARAMS=seed=1 TIMEOUT 600)

if(OUTBACK_PYTHON)
  file(GLOB python_tests CONFIGURE_DEPENDS python/test_*.py)
  foreach(file IN LISTS python_tests)
    cmake_path(GET file STEM name)
    string(REPLACE test_ Python. name ${name})
    add_test(NAME ${name} COMMAND ${Python3_EXECUTABLE} -m pytest -q -p no:cacheprovider ${file}
      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    # PyTorch's idle threads spin, which slows the tests that run beside them.
    set_tests_properties(${name} PROPERTIES TIMEOUT 600
      ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;OMP_NUM_THREADS=1")
  endforeach()
endif()

# What the thread sanitizer runs: the shared tree, the pool, the batcher, and training.
outback_program(outback_thread_tests EXCLUDE_FROM_ALL
  search/threads_test.cpp engine/worker_pool_test.cpp selfplay/jobs_test.cpp threads/training.cpp
  support/scratch.cpp)
target_include_directories(outback_thread_tests PRIVATE .)
target_link_libraries(outback_thread_tests PRIVATE outback::selfplay GTest::gtest_main)

outback_program(outback_benchmarks benchmarks/main.cpp)
target_link_libraries(outback_benchmarks PRIVATE outback::tools benchmark::benchmark)
add_test(NAME Benchmarks.RunOnce COMMAND outback_benchmarks --benchmark_min_time=1x)

# What the address and undefined-behaviour sanitizers run: the rules, the search and inference.
outback_program(outback_core_tests EXCLUDE_FROM_ALL
  engine/conformance_test.cpp engine/rules_test.cpp engine/text_test.cpp search/hidden_test.cpp
  search/leaf_batch_test.cpp search/root_test.cpp search/search_test.cpp nn/model_file_test.cpp
  nn/network_test.cpp support/scratch.cpp)
outback_batch(outback_core_tests)
# The list of games is only a header.
target_include_directories(outback_core_tests PRIVATE . ${PROJECT_BINARY_DIR}/include/tools)
target_compile_definitions(outback_core_tests PRIVATE ${parser_definitions})
target_link_libraries(outback_core_tests PRIVATE
  outback::nn Eigen3::Eigen GTest::gtest_main GTest::gmock nlohmann_json::nlohmann_json)

if(OUTBACK_SANITIZE MATCHES fuzzer)
  outback_program(outback_fuzz fuzz/main.cpp ${parsers} support/scratch.cpp)
  target_compile_definitions(outback_fuzz PRIVATE ${parser_definitions})
  target_link_options(outback_fuzz PRIVATE -fsanitize=fuzzer)
else()
  add_library(outback_fuzz OBJECT EXCLUDE_FROM_ALL fuzz/main.cpp)  # for the linters
  outback_configure(outback_fuzz)
endif()
target_include_directories(outback_fuzz PRIVATE .)
target_link_libraries(outback_fuzz PRIVATE outback::tools)
target_compile_options(outback_fuzz PRIVATE -UNDEBUG)

# For the linters. scripts/test-package builds these as their users do.
add_library(outback_level_program OBJECT EXCLUDE_FROM_ALL ../tools/levels/program.cpp)
outback_configure(outback_level_program)
target_link_libraries(outback_level_program PRIVATE outback::engine)
add_executable(kalah EXCLUDE_FROM_ALL ../examples/kalah/main.cpp)
outback_configure(kalah)
target_link_libraries(kalah PRIVATE outback::tools)
add_executable(kalah_conformance EXCLUDE_FROM_ALL ../examples/kalah/conformance.cpp)
outback_configure(kalah_conformance)
target_link_libraries(kalah_conformance PRIVATE outback::nn)
