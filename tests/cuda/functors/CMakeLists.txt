# The functors as nvcc compiles them for the host, with CUDA's own maths headers.
cmake_minimum_required(VERSION 3.25)
set(CMAKE_CUDA_ARCHITECTURES 80)
project(functors LANGUAGES CXX CUDA)
find_package(Opsmith CONFIG REQUIRED)

file(GLOB core CONFIGURE_DEPENDS ../../../csrc/kit/core/*.cpp)
add_library(functors MODULE functors.cu ${core})
_opsmith_set_options(functors)
_opsmith_set_cuda_options(functors)
target_include_directories(functors PRIVATE ../../../csrc ../../../csrc/runtime ../../../csrc/runtime/cuda)
target_compile_options(functors PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-O1,-ffp-contract=off>)
