# The programs behind --engine. Only kernels/ and reference/ are compiled again, by each engine's
# own compiler; all else is shared with the main binary and carries no instrumentation.
set(swap_compiler "${PROJECT_SOURCE_DIR}/cmake/compile-with" CACHE INTERNAL "")
# Tracing comparisons would halve the rate, and the mutator has no use for it.
set(instrument_libfuzzer -fsanitize-coverage=inline-8bit-counters,pc-table)

add_library(mf_fuzz STATIC EXCLUDE_FROM_ALL mutator.c subject.c target.c)
target_link_libraries(mf_fuzz PUBLIC mf_targets)

get_target_property(fake_sources mf_kernel_objects SOURCES)
get_target_property(real_sources mf_reference SOURCES)
foreach(engine IN LISTS engines)
  add_library(mf_sides_${engine} OBJECT EXCLUDE_FROM_ALL ${fake_sources} ${real_sources})
  target_include_directories(mf_sides_${engine} PRIVATE
                             $<TARGET_PROPERTY:mf_reference,INCLUDE_DIRECTORIES>)
  target_compile_options(mf_sides_${engine} PRIVATE ${instrument_${engine}})
  set_target_properties(mf_sides_${engine} PROPERTIES
    C_COMPILER_LAUNCHER "${swap_compiler};${METAFUZZ_COMPILER_${engine}}"
    EXPORT_COMPILE_COMMANDS OFF)
endforeach()

# Adds the target PREFIX-ENGINE for each engine. It is called metafuzz-ENGINE and lies in FOLDER,
# where the driver looks for it. Further arguments are linked in.
function(metafuzz_engine_programs prefix folder)
  foreach(engine IN LISTS engines)
    set(program ${prefix}-${engine})
    add_executable(${program} "${PROJECT_SOURCE_DIR}/fuzz/${engine}_target.c")
    target_link_libraries(${program} PRIVATE ${ARGN} mf_sides_${engine} mf_fuzz)
    # An instrumented plugin links to the engine's runtime, in this program.
    target_link_options(${program} PRIVATE -fsanitize=fuzzer -rdynamic)
    set_target_properties(${program} PROPERTIES
      C_LINKER_LAUNCHER "${swap_compiler};${METAFUZZ_COMPILER_${engine}}"
      OUTPUT_NAME metafuzz-${engine} RUNTIME_OUTPUT_DIRECTORY "${folder}")
  endforeach()
  if(afl IN_LIST engines)
    add_library(${prefix}-afl-mutator MODULE "${PROJECT_SOURCE_DIR}/fuzz/afl_mutator.c")
    target_link_libraries(${prefix}-afl-mutator PRIVATE ${ARGN} mf_fuzz)
    set_target_properties(${prefix}-afl-mutator PROPERTIES
      PREFIX "" OUTPUT_NAME metafuzz-afl-mutator LIBRARY_OUTPUT_DIRECTORY "${folder}")
    add_dependencies(${prefix}-afl ${prefix}-afl-mutator)
  endif()
endfunction()

metafuzz_engine_programs(metafuzz "${PROJECT_BINARY_DIR}")

add_subdirectory(parsers)
