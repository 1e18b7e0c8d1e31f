cmake_minimum_required(VERSION 3.25)
project(opsmith LANGUAGES CXX)

# The runtime is built as anyone's library is, by the generator in this checkout.
include(codegen/opsmith_gen/cmake/OpsmithConfig.cmake)

file(GLOB sources CONFIGURE_DEPENDS csrc/ops/*.cpp csrc/cpu/*.cpp csrc/module/*.cpp)
opsmith_add_library(opsmith SOURCES ${sources} PACKAGE_DIR runtime/opsmith)
