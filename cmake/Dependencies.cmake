# Finds Jansson, OpenBLAS and LAPACKE, checks them, and defines the targets mf_jansson and mf_blas.
# A .pc file is only a hint, since some systems ship none. CMAKE_PREFIX_PATH is searched first.
include(CheckFunctionExists)
include(CMakePushCheckState)

set(oldest_jansson 2.12)
set(oldest_openblas 0.3.7)

function(metafuzz_refuse problem)
  message(FATAL_ERROR
    "${problem}\n"
    "metafuzz needs Jansson ${oldest_jansson}, OpenBLAS ${oldest_openblas} and LAPACKE, or newer:\n"
    "  Debian, Ubuntu  apt-get install libjansson-dev libopenblas-dev liblapacke-dev\n"
    "  Fedora          dnf install jansson-devel openblas-devel\n"
    "  conda           conda install -c conda-forge jansson openblas\n"
    "For libraries in another place, such as $CONDA_PREFIX, pass -DCMAKE_PREFIX_PATH in a new build "
    "folder. With -DMETAFUZZ_PROGRAM=OFF, only libmetafuzz-infer is built, which needs none of them.")
endfunction()

# Refuses the library NAME unless the first number in the macro of HEADER is OLDEST or later.
function(metafuzz_check_version name header macro oldest)
  file(STRINGS "${header}" definition REGEX "#define +${macro} ")
  string(REGEX MATCH "[0-9]+(\\.[0-9]+)+" version "${definition}")
  if(version VERSION_LESS oldest)
    metafuzz_refuse("${header} is from ${name} ${version}, which is too old.")
  endif()
  message(STATUS "Found ${name} ${version}: ${header}")
endfunction()

find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  foreach(name jansson openblas lapacke)
    pkg_check_modules(hint_${name} QUIET ${name})
  endforeach()
endif()

find_path(JANSSON_INCLUDE_DIR jansson.h HINTS ${hint_jansson_INCLUDE_DIRS})
find_library(JANSSON_LIBRARY jansson HINTS ${hint_jansson_LIBRARY_DIRS})
if(NOT (JANSSON_INCLUDE_DIR AND JANSSON_LIBRARY))
  metafuzz_refuse("Jansson is missing.")
endif()
metafuzz_check_version(Jansson "${JANSSON_INCLUDE_DIR}/jansson.h" JANSSON_VERSION ${oldest_jansson})
add_library(mf_jansson INTERFACE IMPORTED)
target_include_directories(mf_jansson INTERFACE "${JANSSON_INCLUDE_DIR}")
target_link_libraries(mf_jansson INTERFACE "${JANSSON_LIBRARY}")

# Another BLAS may have a cblas.h too, so this looks for the header that only OpenBLAS has.
find_path(OPENBLAS_INCLUDE_DIR openblas_config.h HINTS ${hint_openblas_INCLUDE_DIRS}
          PATH_SUFFIXES openblas openblas-pthread openblas-openmp openblas-serial)
find_library(OPENBLAS_LIBRARY openblas HINTS ${hint_openblas_LIBRARY_DIRS})
if(NOT (OPENBLAS_INCLUDE_DIR AND OPENBLAS_LIBRARY))
  metafuzz_refuse("OpenBLAS is missing.")
endif()
metafuzz_check_version(OpenBLAS "${OPENBLAS_INCLUDE_DIR}/openblas_config.h" OPENBLAS_VERSION
                       ${oldest_openblas})

# Most builds of OpenBLAS hold LAPACKE. Debian's does not.
set(blas_libraries "${OPENBLAS_LIBRARY}")
cmake_push_check_state(RESET)
set(CMAKE_REQUIRED_LIBRARIES "${OPENBLAS_LIBRARY}")
check_function_exists(LAPACKE_zgetrf OPENBLAS_HAS_LAPACKE)
cmake_pop_check_state()
if(NOT OPENBLAS_HAS_LAPACKE)
  find_library(LAPACKE_LIBRARY lapacke HINTS ${hint_lapacke_LIBRARY_DIRS})
  list(PREPEND blas_libraries "${LAPACKE_LIBRARY}")
endif()
find_path(LAPACKE_INCLUDE_DIR lapacke.h HINTS "${OPENBLAS_INCLUDE_DIR}" ${hint_lapacke_INCLUDE_DIRS}
          PATH_SUFFIXES lapacke)
if(NOT (LAPACKE_INCLUDE_DIR AND (OPENBLAS_HAS_LAPACKE OR LAPACKE_LIBRARY)))
  metafuzz_refuse("LAPACKE is missing.")
endif()
add_library(mf_blas INTERFACE IMPORTED)
target_include_directories(mf_blas INTERFACE "${OPENBLAS_INCLUDE_DIR}" "${LAPACKE_INCLUDE_DIR}")
target_link_libraries(mf_blas INTERFACE ${blas_libraries})

# The headers may declare 32-bit integers for a library that takes 64, so only a run can tell.
if(NOT METAFUZZ_BLAS_CHECKED STREQUAL blas_libraries AND NOT CMAKE_CROSSCOMPILING)
  try_run(status is_built "${PROJECT_BINARY_DIR}/CMakeFiles/blas-integers"
          "${CMAKE_CURRENT_LIST_DIR}/blas_integers.c" LINK_LIBRARIES mf_blas
          WORKING_DIRECTORY "${PROJECT_BINARY_DIR}"
          COMPILE_OUTPUT_VARIABLE build_output RUN_OUTPUT_VARIABLE run_output)
  if(NOT is_built)
    metafuzz_refuse("A program cannot be built with ${blas_libraries}:\n${build_output}")
  elseif(NOT status EQUAL 0)
    metafuzz_refuse("A test of ${blas_libraries} failed. ${run_output}")
  endif()
  set(METAFUZZ_BLAS_CHECKED "${blas_libraries}" CACHE INTERNAL "")
endif()

check_function_exists(memfd_create HAVE_MEMFD_CREATE)
if(NOT HAVE_MEMFD_CREATE)
  message(FATAL_ERROR "metafuzz needs Linux with glibc 2.27 or newer. With conda's compilers, "
                      "install sysroot_linux-64=2.28.")
endif()
