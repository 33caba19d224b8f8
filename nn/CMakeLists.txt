find_package(Eigen3 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Torch REQUIRED)

outback_library(nn EXCLUDE "/nn/torch/")
target_link_libraries(outback_nn
  PUBLIC outback::search
  PRIVATE Eigen3::Eigen nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
file(GLOB agents CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/agents/*.safetensors)
outback_embed(outback_nn agent_files ${agents})

# LibTorch is behind this module, which programs load on first use from their own folder.
add_library(outback_torch MODULE torch/backend.cpp)
outback_configure(outback_torch)
target_link_libraries(outback_torch PRIVATE outback::nn torch)
target_compile_definitions(outback_nn PRIVATE
  OUTBACK_TORCH_LIBRARY="${CMAKE_SHARED_MODULE_PREFIX}outback_torch${CMAKE_SHARED_MODULE_SUFFIX}")
