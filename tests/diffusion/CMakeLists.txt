foreach(name fibres_files gradients phantom)
    sluice_test_program(test_diffusion_${name} ${name}.c)
    target_link_libraries(test_diffusion_${name} PRIVATE test_datasets_support)
    sluice_test(diffusion.${name} diffusion test_diffusion_${name})
endforeach()

# .ci/run makes this environment.
foreach(group Bedpostx Dot Phantom)
    sluice_test(diffusion.cross_check.${group} diffusion
        sh -c [[test -x "$0" || exit 77 && exec "$0" "$@"]]
        ${PROJECT_BINARY_DIR}/wheels/numpy2/bin/python -B
        ${CMAKE_CURRENT_SOURCE_DIR}/cross_check.py $<TARGET_FILE:sluice_program> ${group})
    set_property(TEST diffusion.cross_check.${group}
        APPEND PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/images)
endforeach()
