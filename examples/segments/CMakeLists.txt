cmake_minimum_required(VERSION 3.25)
project(segments LANGUAGES CXX)

find_package(Opsmith CONFIG REQUIRED)

file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cpp)
option(SEGMENTS_CUDA "Build the CUDA kernels" OFF)
if(SEGMENTS_CUDA)
  enable_language(CUDA)
  list(APPEND kernels kernels/nms.cu kernels/scatter_max.cu)
endif()
opsmith_add_library(segments SOURCES ${kernels} PACKAGE_DIR src/segments)
target_include_directories(segments PRIVATE kernels/cuda)
target_compile_options(segments PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>)
