# These link the program's code beside the shared library, whose own copy of that code is hidden.
add_library(mf_through_infer STATIC through_infer.c)
target_link_libraries(mf_through_infer PUBLIC mf_core infer)
target_link_libraries(infer_formulas PRIVATE mf_through_infer)

find_package(Threads REQUIRED)
add_executable(infer-replay replay.c)
target_link_libraries(infer-replay PRIVATE mf_through_infer Threads::Threads)
add_executable(infer-bench EXCLUDE_FROM_ALL "${PROJECT_SOURCE_DIR}/bench/infer.c")
target_link_libraries(infer-bench PRIVATE mf_through_infer)

# These link the static library alone, as a user's program would.
foreach(name api out_of_memory)
  add_executable(infer_${name} ${name}.c)
  target_link_libraries(infer_${name} PRIVATE infer-static PkgConfig::CMOCKA)
  add_dependencies(unit-tests infer_${name})
  add_test(NAME infer_${name} COMMAND infer_${name})
endforeach()
target_link_options(infer_out_of_memory PRIVATE
                    LINKER:--wrap=calloc,--wrap=realloc,--wrap=mf_arena_alloc_slow)
