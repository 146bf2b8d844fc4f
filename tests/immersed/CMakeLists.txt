add_library(immersed_fixtures STATIC scenes.c)
target_link_libraries(immersed_fixtures PUBLIC flow_fixtures)

foreach(name errors references sameness)
    sluice_test_program(test_immersed_${name} ${name}.c)
    target_link_libraries(test_immersed_${name} PRIVATE immersed_fixtures)
endforeach()
sluice_test_on_devices(test_immersed_errors flow)
sluice_test_on_devices(test_immersed_sameness flow)
foreach(devices cpu cuda:0)
    sluice_test(test_immersed_references_${devices} flow test_immersed_references ${devices})
endforeach()

# The kernels alone, as the CPU runs them.
sluice_test_program(test_immersed_kernels
    kernels.c ${PROJECT_SOURCE_DIR}/kernels/flow/immersed/on_host.c)
target_include_directories(test_immersed_kernels PRIVATE
    $<TARGET_PROPERTY:sluice_kernel_parts,INTERFACE_INCLUDE_DIRECTORIES>
    ${PROJECT_SOURCE_DIR}/kernels/flow/include)
target_compile_definitions(test_immersed_kernels PRIVATE SLUICE_HAVE_CUDA=0)
sluice_test(test_immersed_kernels flow test_immersed_kernels)
