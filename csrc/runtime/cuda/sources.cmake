# What the CUDA back end is made of. `csrc` is that folder, and `generated` holds kernels.h.
set(runtime "${csrc}/runtime")
file(GLOB device_sources CONFIGURE_DEPENDS
  "${runtime}/kernels/*.cpp" "${runtime}/kernels/cuda/*.cu" "${runtime}/cuda/*.cu")
file(GLOB host_sources CONFIGURE_DEPENDS
  "${csrc}/kit/core/*.cpp" "${runtime}/base/*.cpp" "${runtime}/cuda/*.cpp")
list(APPEND host_sources "${csrc}/kit/device/operators.cpp" "${csrc}/kit/device/unboxing.cpp" "${generated}/cuda.cpp")

add_library(opsmith_cuda MODULE ${device_sources} ${host_sources})
target_include_directories(opsmith_cuda PRIVATE "${csrc}" "${runtime}" "${runtime}/cuda" "${csrc}/include" "${generated}")
target_link_libraries(opsmith_cuda PRIVATE ${CMAKE_DL_LIBS})
target_link_options(opsmith_cuda PRIVATE LINKER:--no-undefined)
set_source_files_properties(${host_sources} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
