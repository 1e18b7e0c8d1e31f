cmake_minimum_required(VERSION 3.25)
project(nanstats LANGUAGES CXX)

find_package(Opsmith CONFIG REQUIRED)

file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cpp)
opsmith_add_library(nanstats SOURCES ${kernels} PACKAGE_DIR src/nanstats)
# Otherwise GCC vectorises no loop that compares floats to choose between two values.
target_compile_options(nanstats PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-trapping-math>)
