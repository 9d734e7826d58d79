# The tests replay the kept inputs through this library.
add_library(mf_parser_targets STATIC EXCLUDE_FROM_ALL parsers.c stored.c text.c worker.c)
target_link_libraries(mf_parser_targets PUBLIC mf_targets)

if(NOT (libfuzzer IN_LIST engines AND CMAKE_C_COMPILER_ID STREQUAL Clang))
  return()
endif()

# The parsers, and what uses their results, are compiled again with coverage. These objects are
# linked first, so they stand in for those of the libraries.
file(GLOB_RECURSE parser_sources CONFIGURE_DEPENDS
     "${PROJECT_SOURCE_DIR}/core/*.c" "${PROJECT_SOURCE_DIR}/harness/*.c"
     "${PROJECT_SOURCE_DIR}/reports/*.c")
list(FILTER parser_sources INCLUDE REGEX
     "/(core/.*|reports|harness/(store|check|check/compare))/[^/]*$|/(corpus_file|merge|reply|op_list|finding|answer_json|reproducer|python_source)\\.c$")
# Loops over bytes and tables would cost most of the rate, and tell nothing.
list(FILTER parser_sources EXCLUDE REGEX "/(arena|text|hash_table|suggest|json|template|html)\\.c$")
add_library(mf_covered_parsers OBJECT EXCLUDE_FROM_ALL ${parser_sources})
target_compile_options(mf_covered_parsers PRIVATE -fsanitize=fuzzer-no-link)
set_target_properties(mf_covered_parsers PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_executable(fuzz-parsers EXCLUDE_FROM_ALL json_mutator.c libfuzzer.c)
target_link_libraries(fuzz-parsers PRIVATE mf_covered_parsers mf_parser_targets)
target_link_options(fuzz-parsers PRIVATE -fsanitize=fuzzer)
set_target_properties(fuzz-parsers PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
