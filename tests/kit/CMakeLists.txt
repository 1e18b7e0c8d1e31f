# fastnorm's operators in a program that has neither Python's headers nor its library.
cmake_minimum_required(VERSION 3.25)
project(kit LANGUAGES CXX)
set(CMAKE_CXX_FLAGS_RELEASE -O0)

find_package(Threads REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS
  ../../csrc/kit/core/*.cpp ../../examples/fastnorm/kernels/*.cpp "${generated}/operators_*.cpp")
add_executable(without_python without_python.cpp ${sources})
target_compile_features(without_python PRIVATE cxx_std_20)
target_include_directories(without_python PRIVATE ../../csrc ../../csrc/include "${generated}")
# As a compiler without GNU's builtins, on a system without POSIX threads, would build it.
target_compile_definitions(without_python PRIVATE OPSMITH_STANDARD_CPP)
target_link_libraries(without_python PRIVATE Threads::Threads)

# Each other file of the kit on its own, for its symbols. Those of `device` need CUDA's headers.
file(GLOB_RECURSE parts CONFIGURE_DEPENDS ../../csrc/kit/*.cpp)
list(FILTER parts EXCLUDE REGEX "/kit/(core/|device/|kinds/jax/cuda)")
add_library(parts OBJECT ${parts})
target_compile_features(parts PRIVATE cxx_std_20)
target_include_directories(parts PRIVATE "${python}")
list(FILTER parts EXCLUDE REGEX "/kit/kinds/own")
set_source_files_properties(${parts} PROPERTIES COMPILE_DEFINITIONS Py_LIMITED_API=0x030B0000)
