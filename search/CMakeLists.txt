find_package(TBB REQUIRED)

outback_library(search HOT softmax.cpp root/moves.cpp HEADERS *.hpp */*.hpp tree/detail/*.hpp)
target_link_libraries(outback_search PUBLIC outback::engine)
# The header of its spin lock alone. The library calls dlerror as it loads: see engine/base/module.cpp.
get_target_property(tbb_headers TBB::tbb INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(outback_search SYSTEM PUBLIC
  $<BUILD_INTERFACE:${tbb_headers}> $<INSTALL_INTERFACE:$<TARGET_PROPERTY:TBB::tbb,INTERFACE_INCLUDE_DIRECTORIES>>)
