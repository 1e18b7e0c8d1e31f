cmake_minimum_required(VERSION 3.25)
project(fastnorm LANGUAGES CXX)

find_package(Opsmith CONFIG REQUIRED)

file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cpp)
option(FASTNORM_CUDA "Build the CUDA kernel" OFF)
if(FASTNORM_CUDA)
  enable_language(CUDA)
  list(APPEND kernels kernels/rms_norm.cu)
endif()
opsmith_add_library(fastnorm SOURCES ${kernels} PACKAGE_DIR src/fastnorm)
