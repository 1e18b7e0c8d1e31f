# Puts the library of scipy-openblas32 beside the native module, which opens it on first use.
execute_process(
  COMMAND "${Python_EXECUTABLE}" -c [[
import importlib.metadata, scipy_openblas32 as blas
files = importlib.metadata.files("scipy-openblas32")
licence = next(file.locate() for file in files if file.name.startswith("LICENSE"))
print(blas.get_include_dir(), blas.get_lib_dir(), blas.get_library(fullname=True), licence, sep=";", end="")
]]
  OUTPUT_VARIABLE found
  ERROR_VARIABLE trouble
  RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  string(REGEX MATCH "[^\n]+\n*$" cause "${trouble}")
  message(FATAL_ERROR "This is Opsmith's own runtime, which `pip install .` or `make` builds, with "
                      "the package scipy-openblas32. Looking for that gave: ${cause}")
endif()
list(POP_FRONT found headers folder library licence)

target_include_directories(opsmith SYSTEM PRIVATE "${headers}")
set_property(SOURCE csrc/runtime/cpu/blas.cpp APPEND PROPERTY
  COMPILE_DEFINITIONS "OPSMITH_BLAS_PATH=\"openblas/${library}\"")
# On some platforms the library has its Fortran runtime beside it.
file(GLOB libraries "${folder}/*.so*" "${folder}/*.dylib")
install(FILES ${libraries} "${licence}" DESTINATION opsmith/openblas)
if(SKBUILD_METADATA_DIR)
  install(FILES "${licence}" DESTINATION "${SKBUILD_METADATA_DIR}/licenses/openblas")
endif()
