add_library(faults MODULE faults.c)
target_link_libraries(faults PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(faults PROPERTIES C_VISIBILITY_PRESET default)
