# sluice_fortran_library(NAME SOURCE LIBRARY...) makes Sluice::NAME. It is static, since its symbols
# and its run-time library belong to one compiler.
function(sluice_fortran_library name source)
    set(target sluice_${name})
    set(modules ${CMAKE_CURRENT_BINARY_DIR}/modules)
    add_library(${target} STATIC ${source})
    add_library(Sluice::${name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES
        POSITION_INDEPENDENT_CODE ON Fortran_MODULE_DIRECTORY ${modules})
    target_include_directories(${target} PRIVATE . INTERFACE $<BUILD_INTERFACE:${modules}>)
    target_link_libraries(${target} PUBLIC ${ARGN})
    sluice_strict_warnings(${target})
endfunction()

sluice_fortran_library(fortran sluice.F90 sluice)
if(TARGET sluice_mpi)
    sluice_fortran_library(fortran_mpi sluice_mpi.F90 sluice_fortran sluice_mpi)
endif()
if(TARGET sluice_grids)
    sluice_fortran_library(fortran_grids sluice_grids.F90 sluice_fortran sluice_grids)
endif()
