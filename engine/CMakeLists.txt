find_package(hwy REQUIRED)
# A later package asks for this. Unless it is so from the start, the second configure rebuilds everything.
find_package(Threads REQUIRED)
find_package(tomlplusplus 3.3...<3.4 REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

outback_library(engine
  HOT base/vector_level.cpp */detail/movegen.cpp billabong/detail/endgame.cpp
      jackaroo/game.cpp jackaroo/sampler.cpp
  HEADERS *.hpp billabong/*.hpp connect4/*.hpp jackaroo/*.hpp */detail/movegen.hpp
          base/clock.hpp base/error.hpp base/fixed_vector.hpp base/format.hpp base/identity.hpp base/interrupt.hpp
          base/observer.hpp base/parallel_for.hpp base/random.hpp base/setting.hpp base/spec.hpp base/text.hpp
          base/toml_file.hpp base/version.hpp)
target_link_libraries(outback_engine
  PUBLIC hwy::hwy Threads::Threads
  PRIVATE $<BUILD_LOCAL_INTERFACE:tomlplusplus::tomlplusplus> ${CMAKE_DL_LIBS})
target_include_directories(outback_engine SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
# Vectors are kept in arrays and classes, which needs their size when compiling. Arm gets NEON.
target_compile_definitions(outback_engine PUBLIC HWY_DISABLED_TARGETS=HWY_ALL_SVE)
# conda's libc++ has what macOS's own gains only in later releases, such as from_chars for a double.
target_compile_definitions(outback_engine PUBLIC $<$<PLATFORM_ID:Darwin>:_LIBCPP_DISABLE_AVAILABILITY>)

# The revision is looked up at every build, and its file is rewritten only when it has changed.
set(revision_file ${CMAKE_CURRENT_BINARY_DIR}/revision.cpp)
add_custom_target(outback_revision
  COMMAND ${CMAKE_COMMAND} -DVERSION=${PROJECT_VERSION} -DOUTPUT=${revision_file}
          -P ${PROJECT_SOURCE_DIR}/cmake/revision.cmake
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  BYPRODUCTS ${revision_file}
  VERBATIM)
target_sources(outback_engine PRIVATE ${revision_file})
