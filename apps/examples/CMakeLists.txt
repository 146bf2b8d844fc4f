# sluice_example(NAME SOURCE...) builds examples/NAME.
function(sluice_example name)
    add_executable(example_${name} ${ARGN})
    target_link_libraries(example_${name} PRIVATE Sluice::sluice)
    set_target_properties(example_${name} PROPERTIES
        OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
    sluice_link_as_c(example_${name})
    sluice_strict_warnings(example_${name})
endfunction()

sluice_example(smooth smooth.c)

sluice_example(block_cg block_cg.c)
target_link_libraries(example_block_cg PRIVATE m)

sluice_example(dose dose.c)
target_link_libraries(example_dose PRIVATE sluice_tissue)

# A library, so that the tests can reach it.
find_package(OpenMP REQUIRED COMPONENTS C)
add_library(example_wavefront STATIC align/wavefront.c align/tile_on_host.c)
target_include_directories(example_wavefront PUBLIC align)
target_link_libraries(example_wavefront PUBLIC Sluice::sluice PRIVATE OpenMP::OpenMP_C)
if(SLUICE_HAVE_CUDA)
    target_sources(example_wavefront PRIVATE align/tile_on_card.cu)
    target_compile_definitions(example_wavefront PRIVATE ALIGN_HAS_KERNEL)
    target_link_libraries(example_wavefront PRIVATE CUDA::cudart_static)
endif()
sluice_strict_warnings(example_wavefront)

sluice_example(align align/main.c)
target_link_libraries(example_align PRIVATE example_wavefront)
