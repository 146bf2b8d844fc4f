add_library(tissue_fixtures STATIC support/runs.c support/scenes.c support/state.c)
target_link_libraries(tissue_fixtures PUBLIC blas_fixtures sluice_tissue)
target_include_directories(tissue_fixtures PUBLIC ..)

foreach(name cells diffusion ensembles errors fields sameness series)
    sluice_test_program(test_tissue_${name} ${name}.c)
    target_link_libraries(test_tissue_${name} PRIVATE tissue_fixtures)
    sluice_test_on_devices(test_tissue_${name} tissue)
endforeach()

# The biology is the same on every device, so these run on the CPU alone.
sluice_test_program(test_tissue_model model.c)
sluice_test_program(test_tissue_rules rules.c)
sluice_test_program(test_tissue_patterns test_patterns.c)
foreach(name model rules patterns)
    target_link_libraries(test_tissue_${name} PRIVATE tissue_fixtures)
endforeach()
sluice_test(test_tissue_model tissue test_tissue_model)
sluice_test(test_tissue_rules tissue test_tissue_rules)
foreach(size 24,32,32 32,48,48)
    sluice_test(test_tissue_patterns_${size} tissue test_tissue_patterns ${size})
endforeach()

if(SLUICE_PROGRAMS)
    sluice_test(test_tissue_manual tissue bash -c
        "diff <(\"$0\" heal --list-parameters) <(sed -n '/^| name | default |/,$p' \"$1\")"
        $<TARGET_FILE:sluice_program> ${PROJECT_SOURCE_DIR}/docs/heal-model.md)
endif()
