add_library(blas_fixtures STATIC dense.c forms.c memory.c product_rig.c trials.c)
target_link_libraries(blas_fixtures PUBLIC test_support Threads::Threads)
if(SLUICE_HAVE_CUDA)
    target_compile_definitions(blas_fixtures PUBLIC RIG_HAS_CUDA)
    target_link_libraries(blas_fixtures PUBLIC CUDA::cudart_static)
endif()

foreach(program test_calls test_gemm test_level3 test_solvers)
    sluice_test_program(${program} ${program}.c)
    target_link_libraries(${program} PRIVATE blas_fixtures)
    sluice_test_on_devices(${program} kernels)
endforeach()
# It fills the card, so that no other program can open it.
set_tests_properties(test_gemm_cuda:0 test_gemm_cuda:0,cuda:0,cpu PROPERTIES RUN_SERIAL ON)

sluice_test_program(test_parameters test_parameters.c)
sluice_test(test_parameters kernels test_parameters)
