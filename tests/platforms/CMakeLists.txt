# The engine's, the search's and the network's tests, for a compiler that the environment has no
# libraries for. scripts/test-platforms unpacks Debian's packages in DEBIAN.
cmake_minimum_required(VERSION 3.26)
project(outback_platforms LANGUAGES C CXX)

add_subdirectory(${DEBIAN}/usr/src/googletest googletest EXCLUDE_FROM_ALL)

foreach(part NATIVE PAGE TORCH ONNX MPI)
  set(OUTBACK_${part} OFF CACHE BOOL "")
endforeach()
find_package(Eigen3 REQUIRED)
find_package(hwy REQUIRED)
add_subdirectory(../.. outback EXCLUDE_FROM_ALL)

file(GLOB sources ../engine/*.cpp ../search/*.cpp ../nn/*.cpp ../support/scratch.cpp)
list(FILTER sources EXCLUDE REGEX /torch_test)
if(CMAKE_CROSSCOMPILING)
  set(folder ${DEBIAN}/usr/lib/aarch64-linux-gnu)
  set_target_properties(hwy::hwy PROPERTIES IMPORTED_LOCATION_RELEASE ${folder}/libhwy.so.1)
  find_library(rapidcheck rapidcheck PATHS ${folder} ${DEBIAN}/usr/lib NO_DEFAULT_PATH REQUIRED)
else()
  list(FILTER sources EXCLUDE REGEX /property_test)  # nobody packages RapidCheck for libc++
endif()

add_executable(platform_tests ${sources})
outback_configure(platform_tests)
set(OUTBACK_BATCH ON)
outback_batch(platform_tests ../engine/sampler_test.cpp)
# For the list of games, which is only a header.
target_include_directories(platform_tests PRIVATE .. ${outback_BINARY_DIR}/include/tools)
target_include_directories(platform_tests SYSTEM BEFORE PRIVATE
  ${gtest_SOURCE_DIR}/include ${gmock_SOURCE_DIR}/include ${DEBIAN}/usr/include)
target_compile_definitions(platform_tests PRIVATE OUTBACK_SOURCE="${outback_SOURCE_DIR}")
target_link_libraries(platform_tests PRIVATE outback::nn Eigen3::Eigen gmock_main ${rapidcheck})
