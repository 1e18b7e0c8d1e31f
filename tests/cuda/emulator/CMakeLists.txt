# The CUDA back end, and a library with a CUDA kernel, over loops and a mock of the CUDA runtime.
cmake_minimum_required(VERSION 3.25)
project(emulator LANGUAGES CXX)
find_package(Opsmith CONFIG REQUIRED)
set(CMAKE_CXX_FLAGS_RELEASE -O0)

# It stands in for cuBLAS too, under its own name, since torch may have loaded the real one.
add_library(mock SHARED mock.cpp)
target_compile_features(mock PRIVATE cxx_std_20)
target_compile_options(mock PRIVATE -O2)
target_include_directories(mock PUBLIC .)

get_filename_component(csrc ../../../csrc ABSOLUTE)
include("${csrc}/cuda/sources.cmake")
set_source_files_properties(${device_sources} PROPERTIES LANGUAGE CXX)
_opsmith_set_options(opsmith_cuda)
target_link_libraries(opsmith_cuda PRIVATE mock)
target_compile_definitions(opsmith_cuda PRIVATE "OPSMITH_CUBLAS=\"$<TARGET_FILE_NAME:mock>\"")

opsmith_add_library(ongpu DECLARATIONS ongpu.yaml SOURCES ongpu.cpp)
file(GLOB support "${_OPSMITH_SOURCES}/device/*.cpp")
target_sources(ongpu PRIVATE ${support} "${CMAKE_BINARY_DIR}/generated/csrc/ongpu/cuda.cpp")
target_link_libraries(ongpu PRIVATE mock)
