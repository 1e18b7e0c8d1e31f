# A library of its own, which the runtime loads on first use through the C table.
set(csrc "${PROJECT_SOURCE_DIR}/csrc")
set(generated "${PROJECT_BINARY_DIR}/generated/csrc/opsmith")
include(sources.cmake)

target_sources(opsmith_cuda PRIVATE gpu/select.cu)
set_source_files_properties(${device_sources} PROPERTIES LANGUAGE CUDA)
_opsmith_set_options(opsmith_cuda)
_opsmith_set_cuda_options(opsmith_cuda)
target_include_directories(opsmith_cuda PRIVATE gpu)
# The host's share of these files only launches kernels.
target_compile_options(opsmith_cuda PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-O1>)
# As on the CPU, a product is rounded before it is added, so that a seed gives the same numbers.
target_compile_options(opsmith_cuda PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--fmad=false>)
install(TARGETS opsmith_cuda LIBRARY DESTINATION opsmith)
