find_package(TBB REQUIRED)

outback_library(search HOT softmax.cpp root/moves.cpp HEADERS *.hpp */*.hpp tree/detail/*.hpp)
target_link_libraries(outback_search PUBLIC outback::engine TBB::tbb)
