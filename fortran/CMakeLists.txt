# Static, since its symbols and its run-time library belong to one compiler.
add_library(sluice_fortran STATIC sluice.F90)
add_library(Sluice::fortran ALIAS sluice_fortran)
set_target_properties(sluice_fortran PROPERTIES
    POSITION_INDEPENDENT_CODE ON Fortran_MODULE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/modules)
target_include_directories(sluice_fortran
    PRIVATE . INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/modules>)
target_link_libraries(sluice_fortran PUBLIC sluice)
sluice_strict_warnings(sluice_fortran)
