# Finds LibTorch, as the target outback_libtorch. Its own CMake package would want the whole CUDA
# toolkit, and a compiler that nvcc accepts, though nothing here is compiled for a GPU.
find_library(OUTBACK_LIBTORCH torch REQUIRED)
cmake_path(GET OUTBACK_LIBTORCH PARENT_PATH outback_torch_folder)
cmake_path(GET outback_torch_folder PARENT_PATH root)

add_library(outback_libtorch INTERFACE IMPORTED GLOBAL)
target_include_directories(outback_libtorch INTERFACE ${root}/include ${root}/include/torch/csrc/api/include)
# libtorch has no symbols of its own, but it is what loads the GPU's kernels.
target_link_libraries(outback_libtorch INTERFACE $<$<PLATFORM_ID:Linux>:-Wl,--no-as-needed>)
foreach(name torch torch_cpu c10)
  target_link_libraries(outback_libtorch INTERFACE ${outback_torch_folder}/lib${name}${CMAKE_SHARED_LIBRARY_SUFFIX})
endforeach()

# Sets PACKAGE_VERSION.
include(${root}/share/cmake/Torch/TorchConfigVersion.cmake)
set(outback_torch_version ${PACKAGE_VERSION})
