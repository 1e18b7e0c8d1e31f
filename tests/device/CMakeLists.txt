cmake_minimum_required(VERSION 3.25)
project(guards LANGUAGES CXX)

find_package(Threads REQUIRED)
add_executable(guards guards.cpp ../../csrc/core/error.cpp ../../csrc/core/dtype.cpp)
target_compile_features(guards PRIVATE cxx_std_20)
target_compile_options(guards PRIVATE -O1 -Wall -Wextra -Werror)
target_include_directories(guards PRIVATE ../../csrc/include)
target_link_libraries(guards PRIVATE Threads::Threads)
