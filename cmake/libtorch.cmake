# Finds LibTorch, as the target outback_libtorch. Its own CMake package would want the whole CUDA
# toolkit, and a compiler that nvcc accepts, though nothing here is compiled for a GPU.
# It is named in the same ways as for that package, or by the library's own path.
find_library(OUTBACK_LIBTORCH torch NO_DEFAULT_PATH
  PATHS ${Torch_DIR} ${Torch_ROOT} $ENV{Torch_ROOT} ${CMAKE_PREFIX_PATH} ENV CMAKE_PREFIX_PATH
  PATH_SUFFIXES lib ../../lib ../../../lib)
find_library(OUTBACK_LIBTORCH torch REQUIRED)
cmake_path(GET OUTBACK_LIBTORCH PARENT_PATH outback_torch_folder)
find_path(root include/torch/script.h REQUIRED NO_CACHE NO_DEFAULT_PATH
  PATHS ${outback_torch_folder}/.. ${outback_torch_folder}/../..)

add_library(outback_libtorch INTERFACE IMPORTED GLOBAL)
target_include_directories(outback_libtorch INTERFACE ${root}/include ${root}/include/torch/csrc/api/include)
# libtorch has no symbols of its own, but it is what loads the GPU's kernels.
target_link_libraries(outback_libtorch INTERFACE $<$<PLATFORM_ID:Linux>:-Wl,--no-as-needed>)
foreach(name torch torch_cpu c10)
  target_link_libraries(outback_libtorch INTERFACE ${outback_torch_folder}/lib${name}${CMAKE_SHARED_LIBRARY_SUFFIX})
endforeach()

find_file(version_file TorchConfigVersion.cmake REQUIRED NO_CACHE NO_DEFAULT_PATH
  PATHS ${root}/share/cmake/Torch ${outback_torch_folder}/cmake/Torch)
include(${version_file})
set(outback_torch_version ${PACKAGE_VERSION})
