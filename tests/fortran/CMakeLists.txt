add_executable(test_fortran checks.f90 runtime.f90 algebra.F90 main.f90)
target_link_libraries(test_fortran PRIVATE Sluice::fortran)
set_target_properties(test_fortran PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
foreach(devices cpu sim cuda:0)
    sluice_test(test_fortran_${devices} fortran test_fortran ${devices})
endforeach()

sluice_test(test_fortran_stops fortran sh -c "! \"$0\" nonesuch" $<TARGET_FILE:test_fortran>)
set_tests_properties(test_fortran_stops PROPERTIES PASS_REGULAR_EXPRESSION "sluice: .*nonesuch")
