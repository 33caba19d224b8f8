find_package(Eigen3 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(reproc++ REQUIRED)

outback_library(selfplay)
target_link_libraries(outback_selfplay
  PUBLIC outback::nn
  PRIVATE Eigen3::Eigen nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus reproc++)
target_compile_definitions(outback_selfplay PRIVATE OUTBACK_VERSION="${PROJECT_VERSION}")
# GCC warns about Eigen's AVX-512 triangular solver, and the ratings' matrices are too small for it.
set_source_files_properties(ratings.cpp PROPERTIES COMPILE_DEFINITIONS EIGEN_USE_AVX512_TRSM_KERNELS=0)
