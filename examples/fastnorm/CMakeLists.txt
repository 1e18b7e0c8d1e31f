cmake_minimum_required(VERSION 3.25)
project(fastnorm LANGUAGES CXX)

find_package(Opsmith CONFIG REQUIRED)

file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cpp)
opsmith_add_library(fastnorm SOURCES ${kernels} PACKAGE_DIR src/fastnorm)
