# find_package(Opsmith) loads this file. docs/building.rst describes opsmith_add_library.
include_guard(GLOBAL)

get_filename_component(_opsmith_package "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
set(_OPSMITH_PACKAGE "${_opsmith_package}" CACHE INTERNAL "")
set(_OPSMITH_SOURCES "${_opsmith_package}/csrc" CACHE INTERNAL "")

include("${CMAKE_CURRENT_LIST_DIR}/OpsmithPython.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/OpsmithLinked.cmake")

# The header of a back end's C table, which needs no linking.
add_library(Opsmith::Backend INTERFACE IMPORTED GLOBAL)
target_include_directories(Opsmith::Backend INTERFACE "${_OPSMITH_SOURCES}/include")

# `opsmith build` names a file here, and reads from it where the packages were built.
if(OPSMITH_IN_PLACE)
  file(REMOVE "${OPSMITH_IN_PLACE}")
endif()

# `opsmith build` knows the last notice, and shows nothing after it.
function(_opsmith_refuse reason)
  if(reason)
    message(NOTICE "error: ${reason}")
  endif()
  message(NOTICE "Opsmith could not generate the bindings.")
  message(FATAL_ERROR "See Opsmith's messages above.")
endfunction()

# Runs the generator of this package, and stops the configuration if it fails.
function(_opsmith_run)
  execute_process(
    COMMAND "${Python_EXECUTABLE}" "${_OPSMITH_PACKAGE}/cmake/launch.py" ${ARGN}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    OUTPUT_VARIABLE output
    ENCODING UTF-8
    RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    _opsmith_refuse("")
  endif()
  set(_opsmith_output "${output}" PARENT_SCOPE)
endfunction()

function(_opsmith_set_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    CXX_SCAN_FOR_MODULES OFF
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    POSITION_INDEPENDENT_CODE ON)
  # 5030 is the warning about another compiler's attributes.
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANG_AND_ID:CXX,MSVC>:/utf-8;/bigobj;/Zc:preprocessor;/wd5030>")
endfunction()

# Compiles these files of the kit, as few units, since each unit reads the same headers.
function(_opsmith_add_kit target)
  list(TRANSFORM ARGN PREPEND "${_OPSMITH_SOURCES}/kit/" OUTPUT_VARIABLE sources)
  foreach(source IN LISTS ARGN)
    set(unit binding)
    if(source MATCHES "^core/")
      set(unit core)
    elseif(source MATCHES "^declared/")
      set(unit declared)
    elseif(source MATCHES "^kinds/" AND NOT source MATCHES "^kinds/(numpy|own)")
      set(unit frameworks)
    endif()
    set_source_files_properties("${_OPSMITH_SOURCES}/kit/${source}" PROPERTIES UNITY_GROUP ${unit})
  endforeach()
  add_library(${target} OBJECT ${sources})
  _opsmith_set_options(${target})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O2> $<$<PLATFORM_ID:Linux>:-fno-plt>)
  endif()
  # These passes take a quarter of the time to compile the kit, and gain nothing in its calls.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-inline-functions -fno-gcse
    -fno-tree-vrp -fno-tree-pre -fno-schedule-insns2 -fno-expensive-optimizations -fno-ipa-icf>)
endfunction()

function(_opsmith_set_cuda_options target)
  target_compile_features(${target} PRIVATE cuda_std_20)
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>)
  target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
  # With the static runtime, the module loads also where there is no driver.
  set_target_properties(${target} PROPERTIES CUDA_RUNTIME_LIBRARY Static CUDA_VISIBILITY_PRESET hidden)
endfunction()

# Lets a library's bindings run its CUDA kernels on borrowed arrays.
function(_opsmith_add_cuda name table)
  if(NOT CMAKE_CUDA_COMPILER_LOADED)
    message(FATAL_ERROR "${name} has .cu sources: call enable_language(CUDA) first.")
  endif()
  list(TRANSFORM ARGN PREPEND "${_OPSMITH_SOURCES}/kit/")
  target_sources(${name} PRIVATE "${table}" ${ARGN})
  _opsmith_set_cuda_options(${name})
endfunction()

# Compiles what `opsmith generate` wrote to `out`, with the kernels' sources, into out/name/_C.
function(_opsmith_compile name out)
  _opsmith_find_python()
  include("${out}/csrc/${name}/sources.cmake")
  _opsmith_add_kit(${name}_kit ${OPSMITH_KIT_SOURCES})
  _opsmith_add_module(${name} ${OPSMITH_GENERATED_SOURCES} ${ARGN})
  _opsmith_set_options(${name})
  # FindThreads would compile a program to learn as much.
  if(NOT TARGET Threads::Threads)
    add_library(Threads::Threads INTERFACE IMPORTED)
    target_link_libraries(Threads::Threads INTERFACE $<$<NOT:$<PLATFORM_ID:Windows>>:-pthread>)
  endif()
  target_link_libraries(${name} PRIVATE ${name}_kit Threads::Threads)
  target_include_directories(${name} PRIVATE "${_OPSMITH_SOURCES}/include" "${out}/csrc/${name}")
  # Only a file that includes <opsmith/pybind11.h> pays for these.
  target_include_directories(${name} SYSTEM PRIVATE "${OPSMITH_PYBIND11_INCLUDE}")
  # Generated code only hands arguments on, which gains nothing from more than -O1.
  if(NOT MSVC)
    set_source_files_properties(${OPSMITH_GENERATED_SOURCES} PROPERTIES
      COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
  endif()
  set(cuda_sources ${ARGN})
  list(FILTER cuda_sources INCLUDE REGEX "\\.cu$")
  if(cuda_sources AND OPSMITH_CUDA_TABLE)
    _opsmith_add_cuda(${name} "${OPSMITH_CUDA_TABLE}" ${OPSMITH_CUDA_KIT_SOURCES})
  endif()
  string(REPLACE . / folder "${name}")
  _opsmith_place_module(${name} "${out}/${folder}")
endfunction()

function(opsmith_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PACKAGE_DIR" "DECLARATIONS;SOURCES")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "opsmith_add_library takes DECLARATIONS, SOURCES and PACKAGE_DIR, "
                        "and not: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  _opsmith_find_python()
  set(out "${CMAKE_CURRENT_BINARY_DIR}/generated")
  string(REPLACE . / destination "${name}")
  set(package "${out}/${destination}")
  set(options "")
  set(in_source OFF)
  if(arg_PACKAGE_DIR)
    get_filename_component(source_package "${arg_PACKAGE_DIR}" ABSOLUTE)
    set(options --package-dir "${source_package}")
    # Checkers look for stubs beside the package's own modules.
    if(OPSMITH_IN_PLACE OR SKBUILD_STATE STREQUAL "editable")
      list(APPEND options --in-source)
      set(in_source ON)
    endif()
  endif()
  _opsmith_run(--name "${name}" --out "${out}" ${options} -- ${arg_DECLARATIONS})
  cmake_language(EVAL CODE "${_opsmith_output}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${OPSMITH_INPUTS})
  _opsmith_compile(${name} "${out}" ${arg_SOURCES})
  if(OPSMITH_IN_PLACE OR SKBUILD_STATE STREQUAL "editable")
    _opsmith_stamp_sources(${name} "${out}" "${CMAKE_CURRENT_LIST_FILE}" ${OPSMITH_DECLARATIONS})
  endif()

  if(OPSMITH_IN_PLACE)
    if(arg_PACKAGE_DIR)
      set(package "${source_package}")
      _opsmith_place_module(${name} "${package}")
    endif()
    file(APPEND "${OPSMITH_IN_PLACE}" "${name} ${package}\n")
    return()
  endif()
  # scikit-build-core's `inplace` mode installs nothing, and imports from the source package.
  if(in_source AND CMAKE_BINARY_DIR STREQUAL CMAKE_SOURCE_DIR)
    _opsmith_place_module(${name} "${source_package}")
  endif()
  # An editable install has the generated modules in the source package already.
  if(NOT in_source)
    foreach(file IN LISTS OPSMITH_PACKAGE_FILES)
      set(own "")
      if(arg_PACKAGE_DIR AND file MATCHES "^(__init__|torch)\\.py$" AND EXISTS "${source_package}/${file}")
        file(READ "${source_package}/${file}" own LIMIT 80)
        string(APPEND own " ")
      endif()
      if(own STREQUAL "" OR own MATCHES "Generated by Opsmith")
        get_filename_component(folder "${destination}/${file}" DIRECTORY)
        install(FILES "${package}/${file}" DESTINATION "${folder}")
      endif()
    endforeach()
  endif()
  install(TARGETS ${name} LIBRARY DESTINATION "${destination}")
  _opsmith_at_the_end(_opsmith_install_linked ${name} "${destination}")
endfunction()
