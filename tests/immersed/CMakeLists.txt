# The kernels alone, as the CPU runs them.
sluice_test_program(immersed_kernels kernels.c ${PROJECT_SOURCE_DIR}/kernels/flow/immersed/on_host.c)
target_include_directories(immersed_kernels PRIVATE
    $<TARGET_PROPERTY:sluice_kernel_parts,INCLUDE_DIRECTORIES>
    ${PROJECT_SOURCE_DIR}/kernels/flow/include)
target_compile_definitions(immersed_kernels PRIVATE SLUICE_HAVE_CUDA=0)
sluice_test(immersed_kernels kernels immersed_kernels)
