add_library(tissue_fixtures STATIC support/runs.c support/scenes.c support/state.c)
target_link_libraries(tissue_fixtures PUBLIC blas_fixtures sluice_tissue)
target_include_directories(tissue_fixtures PUBLIC ..)

foreach(name cells diffusion ensembles errors fields sameness series)
    sluice_test_program(test_tissue_${name} ${name}.c)
    target_link_libraries(test_tissue_${name} PRIVATE tissue_fixtures)
    sluice_test_on_devices(test_tissue_${name} tissue)
endforeach()
