sluice_test_program(test_fft test_fft.c trial.c)
target_include_directories(test_fft PRIVATE ../kernels)
target_link_libraries(test_fft PRIVATE sluice_grids blas_fixtures)
sluice_test_on_devices(test_fft fft)
