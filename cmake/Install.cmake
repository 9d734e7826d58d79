# What `cmake --install` and a Python wheel hold.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

if(SKBUILD)
  set(CMAKE_INSTALL_BINDIR "${SKBUILD_SCRIPTS_DIR}")
  set(CMAKE_INSTALL_INCLUDEDIR "${SKBUILD_DATA_DIR}/include")
  set(engine_folder "${SKBUILD_DATA_DIR}/libexec/metafuzz")
else()
  set(engine_folder "${CMAKE_INSTALL_BINDIR}/../libexec/metafuzz") # where the program looks
endif()

install(TARGETS metafuzz EXPORT metafuzz)
install(DIRECTORY include/metafuzz TYPE INCLUDE)
foreach(target metafuzz-libfuzzer metafuzz-afl metafuzz-afl-mutator)
  if(TARGET ${target})
    install(TARGETS ${target} DESTINATION "${engine_folder}" OPTIONAL)
  endif()
endforeach()
if(SKBUILD)
  return()
endif()

add_library(plugin INTERFACE)
add_library(library SHARED)
target_link_libraries(library PRIVATE mf_cli)
set_target_properties(library PROPERTIES OUTPUT_NAME metafuzz SOVERSION 1)
install(TARGETS plugin library EXPORT metafuzz INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/metafuzz")
install(EXPORT metafuzz NAMESPACE metafuzz:: FILE metafuzzConfig.cmake
        DESTINATION "${package_folder}")
write_basic_package_version_file(metafuzzConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/metafuzzConfigVersion.cmake" DESTINATION "${package_folder}")
