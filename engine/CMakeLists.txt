find_package(hwy REQUIRED)

outback_library(engine HEADERS *.hpp */*.hpp */detail/movegen.hpp)
target_link_libraries(outback_engine PUBLIC hwy::hwy)
# Vectors are kept in arrays and classes, which needs their size when compiling. Arm gets NEON.
target_compile_definitions(outback_engine PUBLIC HWY_DISABLED_TARGETS=HWY_ALL_SVE)
