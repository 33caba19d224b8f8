# The flags for every target of ours.
function(outback_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -fno-math-errno -fno-semantic-interposition
    $<$<BOOL:${OUTBACK_WERROR}>:-Werror>)
  if(OUTBACK_NATIVE)
    # Public, since a program that builds on the libraries compiles the search for its own games.
    target_compile_options(${target} PUBLIC
      $<$<NOT:$<BOOL:$<TARGET_PROPERTY:OUTBACK_BASELINE>>>:-march=native>)
  endif()
  if(OUTBACK_SANITIZE)
    target_compile_options(${target} PUBLIC
      -fsanitize=${OUTBACK_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    # GCC warns of a fence in LibTorch's headers, on a path that only Python takes.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
    target_link_options(${target} PUBLIC -fsanitize=${OUTBACK_SANITIZE})
  endif()
endfunction()

# Compiles a target's sources, but for those given, several at a time. Their headers are most of the
# cost, and are then read once for each batch. Private names must differ between files.
function(outback_batch target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${OUTBACK_BATCH} UNITY_BUILD_BATCH_SIZE 10)
  set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

set(outback_module_folder ${CMAKE_INSTALL_LIBDIR}/outback)
# In a run path, the folder of the file that has it.
set(outback_origin $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)

# Makes the current folder the library outback::NAME, from every source in it but those that match
# EXCLUDE. Its headers are included as "outback/NAME/...", through a link in the build tree that
# only the targets that depend on it can see. Those that match the globs in HEADERS are installed, and
# the sources that match those in HOT gain from vector instructions.
function(outback_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" EXCLUDE "HEADERS;HOT")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  if(arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "${arg_EXCLUDE}")
  endif()
  add_library(outback_${name} STATIC ${sources})
  add_library(outback::${name} ALIAS outback_${name})
  outback_configure(outback_${name})
  outback_hot_sources(outback_${name} ${arg_HOT})

  set(root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${root}/outback)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/outback/${name} SYMBOLIC)
  target_include_directories(outback_${name} PUBLIC
    $<BUILD_INTERFACE:${root}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${arg_HEADERS})
  set_target_properties(outback_${name} PROPERTIES EXPORT_NAME ${name} OUTBACK_HEADERS "${headers}")
endfunction()

# Code that a program loads on first use, so that it neither needs nor pays for it until then.
function(outback_module name)
  add_library(outback_${name} MODULE ${ARGN})
  outback_configure(outback_${name})
  outback_hot_sources(outback_${name})
  # Its calls to its own functions are direct.
  target_link_options(outback_${name} PRIVATE
    "$<$<PLATFORM_ID:Linux>:LINKER:-Bsymbolic-functions>")
  set_property(GLOBAL APPEND PROPERTY OUTBACK_MODULES outback_${name})
endfunction()

# Gives a module a RUNPATH, which yields to LD_LIBRARY_PATH and is not passed on to what it loads. A
# site's MPI then gets its own libraries, and not the environment's.
function(outback_keep_run_path_private)
  foreach(target IN LISTS ARGN)
    target_link_options(${target} PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--enable-new-dtags>)
  endforeach()
endfunction()

function(outback_program name)
  add_executable(${name} ${ARGN})
  outback_configure(${name})
  # An RPATH, unlike a RUNPATH, holds when a sanitizer makes the dlopen call, and comes before any
  # older C++ runtime on LD_LIBRARY_PATH.
  target_link_options(${name} PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--disable-new-dtags>)
  # Long-lived games among short-lived tensors fragment glibc's heap, to twice this allocator's size.
  if(NOT OUTBACK_SANITIZE)
    find_package(TBB REQUIRED COMPONENTS tbbmalloc_proxy)
    target_link_libraries(${name} PRIVATE TBB::tbbmalloc_proxy)
  endif()
endfunction()

# For a project that builds Outback from its source. Adds the target outback_python, which makes
# the Python package in python/ under the build folder, with one more game. The header has its Encoder.
function(outback_python_package game header)
  cmake_path(ABSOLUTE_PATH header)
  set(outback_own_game OUTBACK_OWN_GAME=${game} OUTBACK_OWN_GAME_HEADER="${header}")
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
  add_subdirectory(${outback_SOURCE_DIR}/tools/python outback-python EXCLUDE_FROM_ALL)
endfunction()
