find_package(Eigen3 REQUIRED)
find_package(nlohmann_json REQUIRED)

outback_library(nn EXCLUDE "/backends/(onnx|torch)/"
  HOT */sparse_*.cpp games/*/*.cpp
  HEADERS *.hpp models/*.hpp inference/batcher.hpp inference/evaluation_cache.hpp inference/flight.hpp
          inference/net_evaluator.hpp inference/network.hpp inference/questions.hpp learning/learner.hpp
          learning/samples.hpp backends/backend.hpp games/*/encoder.hpp)
target_link_libraries(outback_nn
  PUBLIC outback::search
  PRIVATE $<BUILD_LOCAL_INTERFACE:Eigen3::Eigen> $<BUILD_LOCAL_INTERFACE:nlohmann_json::nlohmann_json>)
# CMake puts a link directory on a program's run path, which is how it finds the modules.
target_link_directories(outback_nn INTERFACE
  $<BUILD_INTERFACE:${CMAKE_LIBRARY_OUTPUT_DIRECTORY}> $<INSTALL_INTERFACE:${outback_module_folder}>)
file(GLOB agents CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/agents/*.safetensors)
if(outback_levels)
  # Every level's modules share one copy.
  add_library(outback_agents SHARED)
  outback_configure(outback_agents)
  target_link_libraries(outback_agents PRIVATE outback::engine)
  target_link_libraries(outback_nn PRIVATE outback_agents)
  outback_embed(outback_agents agent_files ${agents})
else()
  outback_embed(outback_nn agent_files ${agents})
endif()

if(OUTBACK_TORCH)
  include(${PROJECT_SOURCE_DIR}/cmake/libtorch.cmake)
  set(outback_torch_folder ${outback_torch_folder} PARENT_SCOPE)
  outback_module(torch backends/torch/backend.cpp)
  target_link_libraries(outback_torch PRIVATE outback::nn outback_libtorch)
  set_property(GLOBAL APPEND PROPERTY OUTBACK_PARTS "LibTorch ${outback_torch_version}")
endif()

if(OUTBACK_ONNX)
  # Only its header is needed to build. The library is opened on first use.
  find_path(ONNXRUNTIME_INCLUDE_DIR onnxruntime_cxx_api.h REQUIRED PATH_SUFFIXES onnxruntime onnxruntime/core/session)
  find_library(OUTBACK_ONNXRUNTIME libonnxruntime.so.1)
  target_sources(outback_nn PRIVATE backends/onnx/graph.cpp backends/onnx/network.cpp)
  set_source_files_properties(backends/onnx/network.cpp PROPERTIES COMPILE_OPTIONS -isystem${ONNXRUNTIME_INCLUDE_DIR})
  set_property(GLOBAL APPEND PROPERTY OUTBACK_PARTS "ONNX")
endif()
set_property(SOURCE backends/backend.cpp PROPERTY COMPILE_DEFINITIONS OUTBACK_ONNX=$<BOOL:${OUTBACK_ONNX}>
  OUTBACK_TORCH_VERSION="${outback_torch_version}" OUTBACK_TORCH_FOLDER="${outback_torch_folder}")
