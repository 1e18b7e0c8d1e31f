cmake_minimum_required(VERSION 3.25)
project(frozen LANGUAGES C CXX)

find_package(Opsmith CONFIG REQUIRED)

opsmith_add_library(frozen
  DECLARATIONS ops.yaml types.yaml
  SOURCES kernels.cpp types.cpp by_hand.cpp
  PACKAGE_DIR src/frozen)
add_library(settings INTERFACE)
target_compile_definitions(settings INTERFACE FROZEN_ANSWER=42)
target_link_libraries(frozen PRIVATE settings)

# One back end twice: as it was compiled for this release, and with the header of the day.
add_library(old_backend MODULE backend.c)
target_include_directories(old_backend PRIVATE include)
add_library(new_backend MODULE backend.c)
target_link_libraries(new_backend PRIVATE Opsmith::Backend)
