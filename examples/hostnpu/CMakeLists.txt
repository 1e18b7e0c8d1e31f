cmake_minimum_required(VERSION 3.25)
project(hostnpu LANGUAGES CXX)

find_package(Opsmith CONFIG REQUIRED)
find_package(Threads REQUIRED)

add_library(hostnpu MODULE backend/table.cpp backend/kernels.cpp)
target_compile_features(hostnpu PRIVATE cxx_std_20)
set_target_properties(hostnpu PROPERTIES CXX_VISIBILITY_PRESET hidden CXX_SCAN_FOR_MODULES OFF)
target_link_libraries(hostnpu PRIVATE Opsmith::Backend Threads::Threads)
install(TARGETS hostnpu LIBRARY DESTINATION hostnpu)
