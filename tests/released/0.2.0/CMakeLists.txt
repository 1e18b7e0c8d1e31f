cmake_minimum_required(VERSION 3.25)
project(second LANGUAGES CXX)

find_package(Opsmith CONFIG REQUIRED)

opsmith_add_library(second DECLARATIONS ops.yaml classes.yaml SOURCES kernels.cpp classes.cpp)
