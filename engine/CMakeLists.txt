find_package(hwy REQUIRED)

outback_library(engine)
target_link_libraries(outback_engine PUBLIC hwy::hwy)
