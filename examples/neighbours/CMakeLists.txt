cmake_minimum_required(VERSION 3.25)
project(neighbours LANGUAGES CXX)
find_package(Opsmith CONFIG REQUIRED)

opsmith_add_library(neighbours SOURCES kernels/tree.cpp PACKAGE_DIR src/neighbours)
