# Builds the planner against an installed metafuzz.
cmake_minimum_required(VERSION 3.21)
project(plan LANGUAGES C)
find_package(metafuzz REQUIRED)

add_executable(plan plan.c)
target_link_libraries(plan PRIVATE metafuzz::infer)
