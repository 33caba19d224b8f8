find_package(TBB REQUIRED)
find_package(Threads REQUIRED)

outback_library(search)
target_link_libraries(outback_search PUBLIC outback::engine TBB::tbb Threads::Threads)
