sluice_test_program(test_regions
    basis.c centrality.c limits.c main.c matrices.c means.c rig.c states.c)
target_include_directories(test_regions PRIVATE ../../kernels)
target_link_libraries(test_regions PRIVATE sluice_connectome blas_fixtures)
sluice_test_on_devices(test_regions connectome)
