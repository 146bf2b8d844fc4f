add_library(poisson_fixtures STATIC support/elimination.c support/equation.c support/field.c
    support/rig.c support/stencil.c support/verdict.c ../scheduler/ram_store.c)
target_include_directories(poisson_fixtures PUBLIC ..)
target_compile_options(poisson_fixtures PRIVATE -fopenmp-simd)
target_link_libraries(poisson_fixtures PUBLIC blas_fixtures sluice_grids)

foreach(name accuracy budgets convergence errors layouts masks mode stencils)
    sluice_test_program(test_poisson_${name} ${name}.c)
    target_link_libraries(test_poisson_${name} PRIVATE poisson_fixtures)
    sluice_test_on_devices(test_poisson_${name} poisson)
endforeach()
