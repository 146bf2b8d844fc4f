add_library(fortran_checks STATIC checks.f90)
target_link_libraries(fortran_checks PUBLIC Sluice::fortran)

function(sluice_fortran_test program library)
    add_executable(${program} ${ARGN})
    target_link_libraries(${program} PRIVATE fortran_checks ${library})
    set_target_properties(${program} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    foreach(devices cpu sim cuda:0)
        sluice_test(${program}_${devices} fortran ${program} ${devices})
    endforeach()
endfunction()

sluice_fortran_test(test_fortran Sluice::fortran runtime.f90 algebra.F90 main.f90)
if(TARGET sluice_grids)
    sluice_fortran_test(test_fortran_fft Sluice::fortran_grids fft.f90)
    sluice_fortran_test(test_fortran_poisson Sluice::fortran_grids poisson.f90)
endif()

sluice_test(test_fortran_stops fortran sh -c "! \"$0\" nonesuch" $<TARGET_FILE:test_fortran>)
set_tests_properties(test_fortran_stops PROPERTIES PASS_REGULAR_EXPRESSION "sluice: .*nonesuch")

if(TARGET sluice_mpi AND TARGET sluice_grids)
    find_package(MPI QUIET COMPONENTS Fortran)
endif()
if(MPI_Fortran_HAVE_F08_MODULE)
    add_executable(test_fortran_ranks ranks.f90)
    target_link_libraries(test_fortran_ranks PRIVATE
        fortran_checks Sluice::fortran_grids Sluice::fortran_mpi MPI::MPI_Fortran)
    set_target_properties(test_fortran_ranks PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    sluice_test_on_ranks(test_fortran_ranks fortran RANKS 3 DEVICES cpu)
endif()
