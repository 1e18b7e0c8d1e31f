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

# Without nvcc, `opsmith_add_library` leaves out what runs CUDA kernels.
function(add_emulated_library name declarations)
  opsmith_add_library(${name} DECLARATIONS "${declarations}" SOURCES ${ARGN})
  include("${CMAKE_BINARY_DIR}/generated/csrc/${name}/sources.cmake")
  list(TRANSFORM OPSMITH_CUDA_KIT_SOURCES PREPEND "${_OPSMITH_SOURCES}/kit/" OUTPUT_VARIABLE support)
  target_sources(${name} PRIVATE ${support} "${CMAKE_BINARY_DIR}/generated/csrc/${name}/cuda.cpp")
  target_link_libraries(${name} PRIVATE mock)
endfunction()

add_emulated_library(ongpu ongpu.yaml ongpu.cpp)

get_filename_component(example ../../../examples/segments ABSOLUTE)
file(GLOB kernels "${example}/kernels/*.cpp")
foreach(name nms scatter_max)
  file(CONFIGURE OUTPUT ${name}_cuda.cpp CONTENT "#include \"${example}/kernels/${name}.cu\"")
  list(APPEND kernels "${CMAKE_BINARY_DIR}/${name}_cuda.cpp")
endforeach()
add_emulated_library(segments "${example}/ops.yaml" ${kernels})
target_include_directories(segments BEFORE PRIVATE segments)
