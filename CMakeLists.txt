cmake_minimum_required(VERSION 3.21)
project(metafuzz VERSION 0.2.0 LANGUAGES C DESCRIPTION "A differential fuzzer for tensor metadata")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(METAFUZZ_PROGRAM "Build more than libmetafuzz-infer, which needs no other library" ON)
option(METAFUZZ_TESTS "Build the tests, which need cmocka" OFF)
option(METAFUZZ_WERROR "Treat warnings as errors" OFF)

if((CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_LESS 9) OR
   (CMAKE_C_COMPILER_ID STREQUAL Clang AND CMAKE_C_COMPILER_VERSION VERSION_LESS 10))
  message(FATAL_ERROR "metafuzz needs gcc 9 or clang 10, or newer.")
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Installed programs go on finding libraries that are outside the system's folders, such as conda's.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_C_FLAGS_RELEASE "-O2")
# AFL++ loads the mutator, and so the libraries, as a shared object. Hidden symbols keep that free.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
include_directories("${PROJECT_SOURCE_DIR}")
add_compile_definitions(_GNU_SOURCE MF_VERSION="${PROJECT_VERSION}")
# Without -ffp-contract=off, gcc and clang round differently.
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    -Wno-missing-field-initializers -ffp-contract=off)
if(METAFUZZ_WERROR)
  add_compile_options(-Werror)
endif()

# gcc clears small structs with `rep stos`, which is slow to start, and a case clears dozens.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set(tuning -mmemset-strategy=vector_loop:256:noalign,libcall:-1:noalign
             -mmemcpy-strategy=vector_loop:256:noalign,libcall:-1:noalign)
endif()

# A static library mf_NAME of every C file under the folders of SOURCES, linked to those of USES.
function(metafuzz_library name)
  cmake_parse_arguments(PARSE_ARGV 1 library "" "" "SOURCES;USES")
  list(TRANSFORM library_SOURCES REPLACE ".+" "${PROJECT_SOURCE_DIR}/\\0/*.c")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${library_SOURCES})
  add_library(mf_${name} STATIC ${sources})
  target_link_libraries(mf_${name} PUBLIC ${library_USES})
  target_compile_options(mf_${name} PRIVATE ${tuning})
endfunction()

# Compiles a data file into TARGET as `const unsigned char NAME[]` and `NAME_size`.
function(metafuzz_embed target name file)
  cmake_path(ABSOLUTE_PATH file)
  set(output "${PROJECT_BINARY_DIR}/embedded/${name}.c")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DINPUT=${file}" "-DOUTPUT=${output}"
            "-DNAME=${name}" -P "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake"
    DEPENDS "${file}" VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()

add_subdirectory(infer)
if(NOT METAFUZZ_PROGRAM)
  include(cmake/Install.cmake)
  return()
endif()

include(cmake/Dependencies.cmake)
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS core/*.c)
get_target_property(shared_with_infer mf_tensor_objects SOURCES)
list(REMOVE_ITEM core_sources ${shared_with_infer})
add_library(mf_core STATIC ${core_sources} $<TARGET_OBJECTS:mf_tensor_objects>)
target_link_libraries(mf_core PUBLIC m mf_jansson)
target_compile_options(mf_core PRIVATE ${tuning})
add_library(mf_kernels STATIC $<TARGET_OBJECTS:mf_kernel_objects>)
target_link_libraries(mf_kernels PUBLIC mf_core)
metafuzz_library(reference SOURCES reference USES mf_core mf_blas)
# At -O2 alone, gcc vectorises no loop whose length is unknown.
target_compile_options(mf_reference PRIVATE -ftree-vectorize)
metafuzz_library(harness USES mf_core
                 SOURCES harness/backend harness/generate harness/check harness/triage
                         harness/store harness/campaign)
metafuzz_library(reports SOURCES reports USES mf_harness)
metafuzz_embed(mf_reports mf_page_markup reports/page/report.html)
metafuzz_embed(mf_reports mf_page_style reports/page/report.css)
metafuzz_embed(mf_reports mf_page_script reports/page/report.js)
metafuzz_library(targets SOURCES harness/targets
                 USES mf_reports mf_kernels mf_reference ${CMAKE_DL_LIBS})

# Reproducers and regression tests are given the parts of this package that they use.
file(GLOB portable_sources CONFIGURE_DEPENDS python/metafuzz/portable/*.py)
set(portable "${PROJECT_BINARY_DIR}/portable.py")
add_custom_command(
  OUTPUT "${portable}"
  COMMAND "${CMAKE_COMMAND}" -E cat ${portable_sources} > "${portable}"
  DEPENDS ${portable_sources} VERBATIM)
metafuzz_embed(mf_targets mf_portable_source "${portable}")

# The binary carries the PyTorch worker as a zip file, so it needs nothing installed beside it.
file(GLOB_RECURSE python_sources CONFIGURE_DEPENDS python/metafuzz/*.py)
set(python_zip "${PROJECT_BINARY_DIR}/python.zip")
add_custom_command(
  OUTPUT "${python_zip}"
  COMMAND "${CMAKE_COMMAND}" -E tar cf "${python_zip}" --format=zip --mtime=2020-01-01
          ${python_sources}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/python"
  DEPENDS ${python_sources} VERBATIM)
metafuzz_embed(mf_targets mf_python_package "${python_zip}")

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
add_library(mf_cli OBJECT ${cli_sources})
target_link_libraries(mf_cli PUBLIC mf_targets)
add_executable(metafuzz)
target_link_libraries(metafuzz PRIVATE mf_cli)

include(cmake/Engines.cmake)
add_subdirectory(fuzz)
include(cmake/Install.cmake)

if(METAFUZZ_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
