find_package(Eigen3 REQUIRED)
find_package(nlohmann_json REQUIRED)

outback_library(nn EXCLUDE "/nn/torch/"
  HOT sparse_*.cpp billabong/*.cpp connect4/*.cpp jackaroo/*.cpp
  HEADERS backend.hpp conformance.hpp dense.hpp features.hpp learner.hpp model.hpp net_evaluator.hpp
          network.hpp query.hpp safetensors.hpp samples.hpp shipped.hpp signature.hpp */encoder.hpp detail/*.hpp)
target_link_libraries(outback_nn
  PUBLIC outback::search
  PRIVATE $<BUILD_LOCAL_INTERFACE:Eigen3::Eigen> $<BUILD_LOCAL_INTERFACE:nlohmann_json::nlohmann_json>)
set_source_files_properties(backend.cpp PROPERTIES COMPILE_DEFINITIONS OUTBACK_TORCH=$<BOOL:${OUTBACK_TORCH}>)
# CMake puts a link directory on a program's run path, which is how it finds the modules.
target_link_directories(outback_nn INTERFACE
  $<BUILD_INTERFACE:${CMAKE_LIBRARY_OUTPUT_DIRECTORY}> $<INSTALL_INTERFACE:${outback_module_folder}>)
file(GLOB agents CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/agents/*.safetensors)
outback_embed(outback_nn agent_files ${agents})

if(OUTBACK_TORCH)
  include(${PROJECT_SOURCE_DIR}/cmake/libtorch.cmake)
  set(outback_torch_folder ${outback_torch_folder} PARENT_SCOPE)
  outback_module(torch torch/backend.cpp)
  target_link_libraries(outback_torch PRIVATE outback::nn outback_libtorch)
  outback_level_modules(torch /sparse_)
  set_property(GLOBAL APPEND PROPERTY OUTBACK_PARTS "LibTorch ${outback_torch_version}")
endif()
