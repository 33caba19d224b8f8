find_package(cereal REQUIRED)
find_package(Eigen3 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(reproc++ REQUIRED)

outback_library(selfplay EXCLUDE "/cluster/mpi/"
  HEADERS game_entry.hpp games/any_game.hpp games/bot_entry.hpp games/game_data.hpp games/openings.hpp
          games/record.hpp bots/bot_factory.hpp bots/bots.hpp bots/ugi/settings.hpp arena/match.hpp arena/ratings.hpp arena/requests.hpp
          arena/statistics.hpp training/counters.hpp training/settings.hpp training/train.hpp
          bench/detail/*.hpp bots/detail/*.hpp games/detail/*.hpp training/*/detail/*.hpp)
outback_batch(outback_selfplay arena/ratings.cpp cluster/transport.cpp)
set(header_only cereal::cereal Eigen3::Eigen nlohmann_json::nlohmann_json)
target_link_libraries(outback_selfplay
  PUBLIC outback::nn
  PRIVATE "$<BUILD_LOCAL_INTERFACE:${header_only}>" reproc++)
set_source_files_properties(cluster/transport.cpp PROPERTIES COMPILE_DEFINITIONS OUTBACK_MPI=$<BOOL:${OUTBACK_MPI}>)
# Eigen's inline functions differ between instruction sets, so the hot code must not share these.
set_source_files_properties(arena/ratings.cpp PROPERTIES COMPILE_DEFINITIONS Eigen=BaselineEigen)

if(OUTBACK_MPI)
  find_package(MPI REQUIRED COMPONENTS CXX)
  outback_module(mpi cluster/mpi/transport.cpp)
  target_include_directories(outback_mpi PRIVATE ${PROJECT_BINARY_DIR}/include/selfplay)
  target_link_libraries(outback_mpi PRIVATE MPI::MPI_CXX)
  outback_keep_run_path_private(outback_mpi)
  set_property(GLOBAL APPEND PROPERTY OUTBACK_PARTS "MPI")
endif()

foreach(module outback_mpi outback_torch)
  if(TARGET ${module})
    add_dependencies(outback_selfplay ${module})
  endif()
endforeach()
