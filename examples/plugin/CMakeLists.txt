# Builds the plugin against an installed metafuzz. `ctest` passes once -DFIXED=ON fixes its bug.
cmake_minimum_required(VERSION 3.21)
project(demo LANGUAGES C)
find_package(metafuzz 0.1 REQUIRED)
option(FIXED "Fix the fake kernel of demo::scale" OFF)

add_library(demo MODULE demo.c)
target_link_libraries(demo PRIVATE metafuzz::plugin)
if(FIXED)
  target_compile_definitions(demo PRIVATE FIXED)
endif()

enable_testing()
add_test(NAME fuzz COMMAND metafuzz::metafuzz fuzz --cases 20000
                           --fake $<TARGET_FILE:demo> --real $<TARGET_FILE:demo>)
