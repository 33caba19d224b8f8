find_package(CLI11 REQUIRED)
find_package(indicators REQUIRED)
find_package(nlohmann_json REQUIRED)

outback_library(tools EXCLUDE "/tools/main\\.cpp$")
target_link_libraries(outback_tools
  PUBLIC outback::selfplay nlohmann_json::nlohmann_json
  PRIVATE CLI11::CLI11 indicators::indicators)

# The revision is looked up at every build, and its file is rewritten only when it has changed.
set(revision_file ${CMAKE_CURRENT_BINARY_DIR}/revision.cpp)
add_custom_target(outback_revision
  COMMAND ${CMAKE_COMMAND} -DVERSION=${PROJECT_VERSION} -DOUTPUT=${revision_file}
          -P ${PROJECT_SOURCE_DIR}/cmake/revision.cmake
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  BYPRODUCTS ${revision_file})
target_sources(outback_tools PRIVATE ${revision_file})

outback_program(outback main.cpp)
target_link_libraries(outback PRIVATE outback::tools)
