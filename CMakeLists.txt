cmake_minimum_required(VERSION 3.25)
project(opsmith LANGUAGES CXX)

# The runtime is built as anyone's library is, by the generator in this checkout.
include(codegen/opsmith_gen/cmake/OpsmithConfig.cmake)
# In an sdist the package's link to csrc is a copy, and a header must be reached by one of the two.
set(_OPSMITH_SOURCES "${PROJECT_SOURCE_DIR}/csrc")

set(runtime csrc/runtime)
file(GLOB kernels CONFIGURE_DEPENDS
  ${runtime}/kernels/*.cpp ${runtime}/kernels/cpu/*.cpp ${runtime}/cpu/*.cpp ${runtime}/sparse/*.cpp)
file(GLOB others CONFIGURE_DEPENDS
  ${runtime}/base/*.cpp ${runtime}/ops/*.cpp ${runtime}/autograd/*.cpp ${runtime}/dispatch/*.cpp ${runtime}/module/*.cpp)
list(APPEND others csrc/kit/device/boxing.cpp csrc/kit/device/placing.cpp)
opsmith_add_library(opsmith SOURCES ${kernels} ${others} PACKAGE_DIR runtime/opsmith)
target_include_directories(opsmith PRIVATE csrc ${runtime} ${runtime}/cpu)
target_link_libraries(opsmith PRIVATE ${CMAKE_DL_LIBS})

# Without contraction, a loop's tail rounds as its vectors do. The other two options change no
# value: they only let loops with a square root or a choice be vectorised.
set_source_files_properties(${kernels} PROPERTIES
  COMPILE_OPTIONS "-ffp-contract=off;-fno-math-errno;-fno-trapping-math")
target_compile_options(opsmith PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,Clang,AppleClang>:-flax-vector-conversions=integer>)
set_source_files_properties(${others} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)

include(cmake/BundleOpenBLAS.cmake)

option(OPSMITH_CUDA "Build the CUDA back end" OFF)
if(OPSMITH_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES 80)
  endif()
  enable_language(CUDA)
  add_subdirectory(${runtime}/cuda)
endif()
