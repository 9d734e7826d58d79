# What `cmake --install` and a Python wheel hold.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

if(SKBUILD)
  set(CMAKE_INSTALL_BINDIR "${SKBUILD_SCRIPTS_DIR}")
  set(CMAKE_INSTALL_INCLUDEDIR "${SKBUILD_DATA_DIR}/include")
  set(engine_folder "${SKBUILD_DATA_DIR}/libexec/metafuzz")
else()
  set(engine_folder "${CMAKE_INSTALL_BINDIR}/../libexec/metafuzz") # where the program looks
  cmake_path(NORMAL_PATH engine_folder)
endif()

install(DIRECTORY include/metafuzz TYPE INCLUDE)
if(METAFUZZ_PROGRAM)
  install(TARGETS metafuzz EXPORT metafuzz)
endif()
foreach(target metafuzz-libfuzzer metafuzz-afl metafuzz-afl-mutator)
  if(TARGET ${target})
    install(TARGETS ${target} DESTINATION "${engine_folder}" OPTIONAL)
  endif()
endforeach()
if(SKBUILD)
  # scripts/wheel collects the licenses of the libraries that it will copy into the wheel.
  if(METAFUZZ_BUNDLED_LICENSES)
    install(DIRECTORY "${METAFUZZ_BUNDLED_LICENSES}/" DESTINATION "${SKBUILD_METADATA_DIR}/licenses")
  endif()
  return()
endif()

add_library(plugin INTERFACE)
set(libraries plugin infer infer-static)
if(METAFUZZ_PROGRAM)
  add_library(library SHARED)
  target_link_libraries(library PRIVATE mf_cli)
  set_target_properties(library PROPERTIES OUTPUT_NAME metafuzz SOVERSION 1)
  list(APPEND libraries library)
endif()
install(TARGETS ${libraries} EXPORT metafuzz INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")

# The paths are relative to the file, so that they hold under `cmake --install --prefix`.
file(RELATIVE_PATH prefix_from_pc "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
string(REGEX REPLACE "/$" "" prefix_from_pc "${prefix_from_pc}")
file(RELATIVE_PATH libdir_from_prefix "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_LIBDIR}")
file(RELATIVE_PATH includedir_from_prefix "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/metafuzz-infer.pc.in metafuzz-infer.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/metafuzz-infer.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/metafuzz")
install(EXPORT metafuzz NAMESPACE metafuzz:: FILE metafuzzConfig.cmake
        DESTINATION "${package_folder}")
write_basic_package_version_file(metafuzzConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/metafuzzConfigVersion.cmake" DESTINATION "${package_folder}")
