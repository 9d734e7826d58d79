# libmetafuzz-infer, and the objects that it shares with the program: the fake kernels, and the part
# of core/ that they use.
set(core "${PROJECT_SOURCE_DIR}/core")
file(GLOB_RECURSE tensor_sources CONFIGURE_DEPENDS "${core}/tensor/*.c" "${core}/abi/*.c")
foreach(name arena error hash_table memory suggest text)
  list(APPEND tensor_sources "${core}/base/${name}.c")
endforeach()
add_library(mf_tensor_objects OBJECT ${tensor_sources})
metafuzz_embed(mf_tensor_objects mf_aten_ops "${core}/tensor/aten_ops.tsv")

file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/*.c")
add_library(mf_kernel_objects OBJECT ${kernel_sources})

file(GLOB infer_sources CONFIGURE_DEPENDS *.c)
add_library(mf_infer_objects OBJECT ${infer_sources})

add_library(infer SHARED)
add_library(infer-static STATIC)
set_target_properties(infer PROPERTIES VERSION 1.0.0 SOVERSION 1)
foreach(objects mf_tensor_objects mf_kernel_objects mf_infer_objects)
  target_compile_options(${objects} PRIVATE ${tuning})
  target_sources(infer PRIVATE $<TARGET_OBJECTS:${objects}>)
  target_sources(infer-static PRIVATE $<TARGET_OBJECTS:${objects}>)
endforeach()
foreach(library infer infer-static)
  set_target_properties(${library} PROPERTIES
    OUTPUT_NAME metafuzz-infer LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}"
    ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  target_include_directories(${library} INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  target_link_libraries(${library} PRIVATE m)
  add_library(metafuzz::${library} ALIAS ${library})
endforeach()
