# Each tests/FOLDER/test_NAME.c is one cmocka program, called FOLDER_NAME.
find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(mf_test_support STATIC ${support_sources})
target_link_libraries(mf_test_support PUBLIC mf_fuzz mf_parser_targets PkgConfig::CMOCKA)
target_compile_definitions(mf_test_support PUBLIC MF_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_custom_target(unit-tests)
file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */test_*.c)
foreach(source IN LISTS test_sources)
  string(REGEX REPLACE "/test_(.*)\\.c$" "_\\1" name "${source}")
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE mf_test_support)
  add_dependencies(unit-tests ${name})
  add_test(NAME ${name} COMMAND ${name})
endforeach()

add_subdirectory(faults)
add_subdirectory(infer)
add_subdirectory(planted)

# What the pytest suite runs.
add_custom_target(e2e-programs DEPENDS metafuzz library infer infer-static infer-replay planted faults)
add_dependencies(e2e-programs manual-page bash-completion fish-completion)
foreach(engine IN LISTS engines)
  add_dependencies(e2e-programs metafuzz-${engine} planted-${engine})
endforeach()
