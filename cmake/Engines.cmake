# Finds the compilers of the external fuzzing engines. Sets `engines` to those that will be built,
# and METAFUZZ_COMPILER_<engine> for each.
set(METAFUZZ_ENGINES auto CACHE STRING
    "Engine targets to build: auto (those installed), none, or a list of libfuzzer and afl")

if(CMAKE_C_COMPILER_ID STREQUAL Clang)
  set(METAFUZZ_COMPILER_libfuzzer "${CMAKE_C_COMPILER}" CACHE FILEPATH "Compiler for libFuzzer")
endif()
find_program(METAFUZZ_COMPILER_libfuzzer clang DOC "Compiler for libFuzzer")
find_program(METAFUZZ_COMPILER_afl afl-clang-fast DOC "Compiler for AFL++")
set(packages_libfuzzer "clang libclang-rt-dev")
set(packages_afl "afl++")

# A compiler can be installed without its runtime, so link a target. Only success is cached, so that
# configuring again finds what has been installed since.
function(metafuzz_probe_engine engine)
  if(METAFUZZ_HAVE_${engine} OR NOT METAFUZZ_COMPILER_${engine})
    return()
  endif()
  set(probe "${PROJECT_BINARY_DIR}/CMakeFiles/probe-${engine}")
  file(WRITE "${probe}.c" "int LLVMFuzzerTestOneInput(void);\n"
                          "int LLVMFuzzerTestOneInput(void) { return 0; }\n")
  separate_arguments(flags UNIX_COMMAND "${CMAKE_C_FLAGS}")
  execute_process(
    COMMAND "${METAFUZZ_COMPILER_${engine}}" ${flags} -fsanitize=fuzzer "${probe}.c" -o "${probe}"
    RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(status EQUAL 0)
    set(METAFUZZ_HAVE_${engine} TRUE CACHE INTERNAL "")
  endif()
endfunction()

if(METAFUZZ_ENGINES STREQUAL auto)
  set(wanted libfuzzer afl)
  # Objects built with these need their own compiler's runtime or linker plugin.
  if(CMAKE_C_FLAGS MATCHES "sanitize|coverage|profile|lto" OR CMAKE_INTERPROCEDURAL_OPTIMIZATION)
    set(wanted)
  endif()
elseif(METAFUZZ_ENGINES STREQUAL none)
  set(wanted)
else()
  set(wanted ${METAFUZZ_ENGINES})
endif()

set(engines)
foreach(engine IN LISTS wanted)
  if(NOT DEFINED packages_${engine})
    message(FATAL_ERROR "METAFUZZ_ENGINES: there is no engine called '${engine}'")
  endif()
  metafuzz_probe_engine(${engine})
  if(METAFUZZ_HAVE_${engine})
    list(APPEND engines ${engine})
  elseif(METAFUZZ_ENGINES STREQUAL auto)
    message(STATUS "Leaving out --engine ${engine}, which needs: ${packages_${engine}}")
  else()
    message(FATAL_ERROR "--engine ${engine} needs the Debian packages ${packages_${engine}}")
  endif()
endforeach()
