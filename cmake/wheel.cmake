# What is different when pip builds the package.
if(NOT SKBUILD)
  return()
endif()

option(OUTBACK_MANYLINUX "Make a wheel for auditwheel to repair, which runs on any Linux" OFF)
if(OUTBACK_MANYLINUX)
  set(OUTBACK_MPI OFF CACHE BOOL "")
  # A user's C++ runtime may be older than ours, and PyTorch may have loaded it, so each of our
  # files has a private copy.
  add_link_options(-static-libstdc++ LINKER:--exclude-libs,ALL LINKER:--as-needed)
endif()

# LibTorch is used only if it is the one inside the PyTorch that pip can see.
find_package(Python REQUIRED COMPONENTS Interpreter)
execute_process(COMMAND ${Python_EXECUTABLE} -c "import torch; print(torch.__path__[0], end='')"
  OUTPUT_VARIABLE torch_package ERROR_QUIET)
if(torch_package)
  file(REAL_PATH ${torch_package}/lib/libtorch.so library)
  set(OUTBACK_LIBTORCH ${library} CACHE FILEPATH "" FORCE)
  set(OUTBACK_TORCH ON)
else()
  set(OUTBACK_TORCH OFF)
endif()

# So that one attempt names all that is missing.
set(missing)
foreach(package cereal CLI11 Eigen3 hwy indicators nlohmann_json reproc++ simdjson TBB tomlplusplus)
  find_package(${package} QUIET)
  if(NOT ${package}_FOUND)
    list(APPEND missing ${package})
  endif()
endforeach()
foreach(header httplib.h onnxruntime_cxx_api.h xxhash.h)
  find_path(folder_of_${header} ${header} PATH_SUFFIXES onnxruntime onnxruntime/core/session)
  if(NOT folder_of_${header})
    list(APPEND missing ${header})
  endif()
endforeach()
find_program(NPM npm)
if(NOT NPM)
  list(APPEND missing Node.js)
endif()
include(CheckIncludeFileCXX)
check_include_file_cxx(format OUTBACK_HAS_FORMAT)
if(NOT OUTBACK_HAS_FORMAT)
  list(APPEND missing "a compiler with <format>, such as GCC 13 or later")
endif()
if(missing)
  list(JOIN missing ", " missing)
  message(FATAL_ERROR "Building Outback needs these, which were not found: ${missing}. Its environment.yml "
    "installs them all from conda-forge. A wheel from scripts/build needs none of them.")
endif()
