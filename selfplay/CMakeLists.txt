find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)

outback_library(selfplay)
target_link_libraries(outback_selfplay
  PUBLIC outback::nn
  PRIVATE nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
target_compile_definitions(outback_selfplay PRIVATE OUTBACK_VERSION="${PROJECT_VERSION}")
