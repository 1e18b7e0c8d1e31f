cmake_minimum_required(VERSION 3.25)
project(races LANGUAGES CXX)

add_executable(quota quota.cpp ../../csrc/kit/core/processors.cpp)
target_compile_features(quota PRIVATE cxx_std_20)
target_include_directories(quota PRIVATE ../../csrc)

find_package(Threads REQUIRED)
file(GLOB core CONFIGURE_DEPENDS ../../csrc/kit/core/*.cpp)
add_executable(races races.cpp ${core} ../../csrc/runtime/cpu/storage.cpp ../../csrc/runtime/cpu/blocks.cpp)
target_compile_features(races PRIVATE cxx_std_20)
target_compile_options(races PRIVATE -O1)
target_include_directories(races PRIVATE ../../csrc ../../csrc/runtime)
target_link_libraries(races PRIVATE Threads::Threads)
