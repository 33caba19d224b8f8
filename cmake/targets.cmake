# The flags for every target of ours.
function(outback_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -fno-math-errno -fno-semantic-interposition
    $<$<BOOL:${OUTBACK_WERROR}>:-Werror>)
  if(OUTBACK_NATIVE)
    # Public, since inline code picks its vector width from the instruction set.
    target_compile_options(${target} PUBLIC -march=native)
  endif()
  if(OUTBACK_SANITIZE)
    target_compile_options(${target} PUBLIC
      -fsanitize=${OUTBACK_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(${target} PUBLIC -fsanitize=${OUTBACK_SANITIZE})
  endif()
endfunction()

# Makes the current folder the library outback::NAME, from every source in it but those that match
# EXCLUDE. Its headers are included as "outback/NAME/...", through a link in the build tree that
# only the targets that depend on it can see.
function(outback_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" EXCLUDE "")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  if(arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "${arg_EXCLUDE}")
  endif()
  add_library(outback_${name} STATIC ${sources})
  add_library(outback::${name} ALIAS outback_${name})
  outback_configure(outback_${name})

  set(root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${root}/outback)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/outback/${name} SYMBOLIC)
  target_include_directories(outback_${name} PUBLIC $<BUILD_INTERFACE:${root}>)
endfunction()

# A program that can load the LibTorch module from beside itself.
function(outback_program name)
  add_executable(${name} ${ARGN})
  outback_configure(${name})
  add_dependencies(${name} outback_torch)
  set_target_properties(${name} PROPERTIES BUILD_RPATH ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  # An RPATH, unlike a RUNPATH, also holds when a sanitizer makes the dlopen call.
  target_link_options(${name} PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--disable-new-dtags>)
  # Long-lived games among short-lived tensors fragment glibc's heap, to twice this allocator's size.
  if(NOT OUTBACK_SANITIZE)
    find_package(TBB REQUIRED COMPONENTS tbbmalloc_proxy)
    target_link_libraries(${name} PRIVATE TBB::tbbmalloc_proxy)
  endif()
endfunction()
