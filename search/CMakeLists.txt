find_package(TBB REQUIRED)
find_package(Threads REQUIRED)

outback_library(search HEADERS *.hpp detail/*.hpp)
target_link_libraries(outback_search PUBLIC outback::engine TBB::tbb Threads::Threads)
