# Copies of the programs that also know the backends "mock", "planted-KIND" and "whole-eager".
# They are never installed.
add_library(mf_planted OBJECT mock.c register.c whole_eager.c ../support/planted.c)

add_executable(planted)
target_link_libraries(planted PRIVATE mf_planted mf_cli)
set_target_properties(planted PROPERTIES OUTPUT_NAME metafuzz)
metafuzz_engine_programs(planted "${CMAKE_CURRENT_BINARY_DIR}" mf_planted)
