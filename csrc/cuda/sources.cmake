# What the CUDA back end is made of. `csrc` is that folder, and `generated` holds kernels.h.
file(GLOB device_sources CONFIGURE_DEPENDS "${csrc}/kernels/*.cpp" "${csrc}/cuda/*.cu")
file(GLOB host_sources CONFIGURE_DEPENDS "${csrc}/core/*.cpp" "${csrc}/cuda/*.cpp")
foreach(name IN ITEMS attributes geometry reshaping tensors views)
  list(APPEND host_sources "${csrc}/ops/${name}.cpp")
endforeach()
list(APPEND host_sources "${csrc}/bind/arena.cpp" "${csrc}/device/unboxed.cpp" "${generated}/cuda.cpp")

add_library(opsmith_cuda MODULE ${device_sources} ${host_sources})
target_include_directories(opsmith_cuda PRIVATE "${csrc}" "${csrc}/cuda" "${csrc}/include" "${generated}")
target_link_libraries(opsmith_cuda PRIVATE ${CMAKE_DL_LIBS})
target_link_options(opsmith_cuda PRIVATE LINKER:--no-undefined)
set_source_files_properties(${host_sources} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
