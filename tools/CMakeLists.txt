find_package(CLI11 REQUIRED)
find_package(indicators REQUIRED)
find_package(nlohmann_json REQUIRED)

set(left_out "/tools/main\\.cpp$")
if(NOT OUTBACK_PAGE)
  string(APPEND left_out "|/tools/web/")
endif()
outback_library(tools EXCLUDE "${left_out}" HEADERS cli.hpp game_entries.hpp games.hpp version.hpp)
outback_batch(outback_tools cli.cpp game_entries.cpp ${CMAKE_CURRENT_BINARY_DIR}/revision.cpp)
set(header_only CLI11::CLI11 indicators::indicators nlohmann_json::nlohmann_json)
target_link_libraries(outback_tools
  PUBLIC outback::selfplay
  PRIVATE "$<BUILD_LOCAL_INTERFACE:${header_only}>")

target_compile_definitions(outback_tools PRIVATE OUTBACK_PAGE=$<BOOL:${OUTBACK_PAGE}>)
if(OUTBACK_PAGE)
  # The header alone: the package's target would add TLS and compression, which loopback does not need.
  find_path(HTTPLIB_INCLUDE_DIR httplib.h REQUIRED)
  find_package(simdjson REQUIRED)
  target_include_directories(outback_tools SYSTEM PRIVATE ${HTTPLIB_INCLUDE_DIR})
  target_link_libraries(outback_tools PRIVATE simdjson::simdjson)
  include(${PROJECT_SOURCE_DIR}/cmake/page.cmake)
  outback_embed(outback_tools page_files ${page_html})
  set_property(GLOBAL APPEND PROPERTY OUTBACK_PARTS "the page")
endif()

# The revision is looked up at every build, and its file is rewritten only when it has changed.
get_property(parts GLOBAL PROPERTY OUTBACK_PARTS)
file(GLOB agents CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/agents ${PROJECT_SOURCE_DIR}/agents/*.safetensors)
list(JOIN agents " " agents)
string(REPLACE .safetensors "" agents "${agents}")
list(APPEND parts "agents (${agents})")
list(JOIN parts ", " parts)
set(revision_file ${CMAKE_CURRENT_BINARY_DIR}/revision.cpp)
add_custom_target(outback_revision
  COMMAND ${CMAKE_COMMAND} -DVERSION=${PROJECT_VERSION} "-DPARTS=${parts}" -DOUTPUT=${revision_file}
          -P ${PROJECT_SOURCE_DIR}/cmake/revision.cmake
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  BYPRODUCTS ${revision_file}
  VERBATIM)
target_sources(outback_tools PRIVATE ${revision_file})

outback_program(outback main.cpp)
target_link_libraries(outback PRIVATE outback::tools)
