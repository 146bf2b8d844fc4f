add_library(flow_fixtures STATIC rig.c)
target_link_libraries(flow_fixtures PUBLIC test_support sluice_grids)

foreach(name accuracy errors masks pieces vessels)
    sluice_test_program(test_flow_${name} ${name}.c)
    target_link_libraries(test_flow_${name} PRIVATE flow_fixtures)
    sluice_test_on_devices(test_flow_${name} flow)
endforeach()
target_sources(test_flow_masks PRIVATE insides.c)
target_include_directories(test_flow_masks
    PRIVATE $<TARGET_PROPERTY:sluice_kernel_parts,INTERFACE_INCLUDE_DIRECTORIES>)

set(manual ${PROJECT_SOURCE_DIR}/docs/flow-method.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manual})
file(READ ${manual} text)
string(REGEX MATCH "```c\n([^`]*)```" block "${text}")
set(example "${CMAKE_MATCH_1}")
file(CONFIGURE OUTPUT manual_example.h CONTENT "@example@" @ONLY)
target_include_directories(test_flow_vessels PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
