# Builds the plugin against an installed metafuzz and ggml. See docs/reference/plugins.md.
cmake_minimum_required(VERSION 3.21)
project(ggml_plugin LANGUAGES C)
find_package(metafuzz REQUIRED)

# ggml's own CMake package would also ask for the libraries of its GPU and BLAS backends.
find_path(GGML_INCLUDE_DIR ggml-cpu.h REQUIRED)
find_library(GGML_BASE_LIBRARY ggml-base REQUIRED)
find_library(GGML_CPU_LIBRARY ggml-cpu REQUIRED)

add_library(ggml MODULE plugin.c ops.c)
set_target_properties(ggml PROPERTIES PREFIX "")
target_include_directories(ggml PRIVATE "${GGML_INCLUDE_DIR}")
target_link_libraries(ggml PRIVATE metafuzz::plugin "${GGML_CPU_LIBRARY}" "${GGML_BASE_LIBRARY}")
