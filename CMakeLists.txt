cmake_minimum_required(VERSION 3.25)
project(outback VERSION 0.1.0 LANGUAGES CXX)

option(OUTBACK_NATIVE "Build for this machine's CPU" ON)
option(OUTBACK_WERROR "Treat compiler warnings as errors" OFF)
option(OUTBACK_PAGE "Build the page for serve and report, which needs Node" ON)
option(OUTBACK_TESTS "Build the tests and the micro-benchmarks" ${PROJECT_IS_TOP_LEVEL})
set(OUTBACK_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cmake/embed.cmake)
include(cmake/targets.cmake)

# Each folder uses only those before it.
add_subdirectory(engine)
add_subdirectory(search)
add_subdirectory(nn)
add_subdirectory(selfplay)
add_subdirectory(tools)

if(OUTBACK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
