# The CUDA back end, and a library with a CUDA kernel, over loops and a mock of the CUDA runtime.
cmake_minimum_required(VERSION 3.25)
project(emulator LANGUAGES CXX)
find_package(Opsmith CONFIG REQUIRED)
set(CMAKE_CXX_FLAGS_RELEASE -O0)

add_library(mock SHARED blas.cpp devices.cpp memory.cpp streams.cpp)
# With a version on its symbols, no call reaches a real CUDA runtime that torch has loaded.
file(CONFIGURE OUTPUT mock.map CONTENT "MOCK { global: *; };")
target_link_options(mock PRIVATE "LINKER:--version-script=${CMAKE_BINARY_DIR}/mock.map")
target_compile_features(mock PRIVATE cxx_std_20)
target_compile_options(mock PRIVATE -O2)
target_include_directories(mock PUBLIC .)

get_filename_component(csrc ../../../csrc ABSOLUTE)
include("${csrc}/runtime/cuda/sources.cmake")
set_source_files_properties(${device_sources} PROPERTIES LANGUAGE CXX)
_opsmith_set_options(opsmith_cuda)
target_link_libraries(opsmith_cuda PRIVATE mock)

opsmith_add_library(ongpu DECLARATIONS ongpu.yaml SOURCES ongpu.cpp)
file(GLOB support "${_OPSMITH_SOURCES}/kit/device/*.cpp")
target_sources(ongpu PRIVATE ${support} "${CMAKE_BINARY_DIR}/generated/csrc/ongpu/cuda.cpp")
target_link_libraries(ongpu PRIVATE mock)
