add_library(test_apps_support STATIC
    support/checks.c support/grids.c support/matrices.c support/runs.c support/shell.c)
target_include_directories(test_apps_support PUBLIC support)
target_link_libraries(test_apps_support PUBLIC test_support sluice_hdf5 PkgConfig::JANSSON)

function(app_test_program name)
    sluice_test_program(test_apps_${name} ${name}.c)
    target_link_libraries(test_apps_${name} PRIVATE test_apps_support)
    add_dependencies(test_apps_${name} sluice_program)
endfunction()

foreach(name
    bad_calls bad_inputs compare_refusals correlate_refusals destinations fields formatting generate
    info plots poisson_refusals progress track_refusals)
    app_test_program(${name})
    sluice_test(apps.${name} apps test_apps_${name})
endforeach()
app_test_program(heal_settings)
sluice_test(apps.heal_settings apps test_apps_heal_settings)
target_link_libraries(test_apps_heal_settings PRIVATE sluice_datasets sluice_tissue)
app_test_program(phantom)
sluice_test(apps.phantom apps test_apps_phantom)
target_link_libraries(test_apps_phantom PRIVATE sluice_datasets)
target_link_libraries(test_apps_formatting PRIVATE sluice_app_common)
target_link_libraries(test_apps_plots PRIVATE sluice_program_parts)
app_test_program(gemm_blocks)
sluice_test(apps.gemm_blocks apps test_apps_gemm_blocks)
target_link_libraries(test_apps_gemm_blocks PRIVATE sluice_program_parts)

foreach(name compare correlate fft fibres full_disk gemm interruptions memory parcellate
    poisson reporting solve track)
    app_test_program(${name})
    foreach(devices cpu sim,sim,cpu cuda:0)
        sluice_test(apps.${name}.${devices} apps test_apps_${name} ${devices})
    endforeach()
endforeach()
foreach(name correlate fft poisson solve)
    sluice_test(apps.${name}.sim apps test_apps_${name} sim)
endforeach()

app_test_program(live)
foreach(devices cpu sim,sim,cpu cuda:0)
    sluice_test(apps.live.${devices} apps test_apps_live ${devices})
endforeach()

app_test_program(heal_refusals)
sluice_test(apps.heal_refusals apps test_apps_heal_refusals)
foreach(name heal heal_resume)
    app_test_program(${name})
    foreach(devices cpu sim,sim,cpu cuda:0)
        sluice_test(apps.${name}.${devices} apps test_apps_${name} ${devices})
    endforeach()
endforeach()

# .ci/run makes this environment.
set(SLUICE_TEST_PYTHON ${PROJECT_BINARY_DIR}/wheels/numpy2/bin/python
    CACHE FILEPATH "A Python with SciPy, h5py and nibabel; the tests that need it skip without it")
function(peer_test name)
    sluice_test(${name} apps
        sh -c [[test -x "$0" || exit 77 && exec "$0" "$@"]] ${SLUICE_TEST_PYTHON}
        ${CMAKE_CURRENT_SOURCE_DIR}/peers/cross_check.py $<TARGET_FILE:sluice_program> ${ARGN})
endfunction()
# ranks_test(NAME DEVICES...) runs peers/ranks_NAME_cases.py on each list, if this build has MPI.
function(ranks_test name)
    if(NOT TARGET sluice_mpi)
        return()
    endif()
    foreach(devices ${ARGN})
        peer_test(apps.ranks_${name}.${devices} ${devices} ranks_${name}_cases)
        set_property(TEST apps.ranks_${name}.${devices} APPEND PROPERTY ENVIRONMENT
            SLUICE_MPIEXEC=${MPIEXEC_EXECUTABLE})
    endforeach()
endfunction()
foreach(devices cpu sim cuda:0)
    peer_test(apps.correlate_numpy.${devices} ${devices})
    peer_test(apps.fibres_peers.${devices} ${devices} fibre_cases)
    peer_test(apps.compare_peers.${devices} ${devices} compare_cases)
    peer_test(apps.live_peers.${devices} ${devices} live_cases)
endforeach()
foreach(devices cpu sim,sim,cpu cuda:0)
    peer_test(apps.heal_ensembles.${devices} ${devices} ensemble_cases)
    peer_test(apps.heal_report.${devices} ${devices} heal_report_cases)
    peer_test(apps.flow_report.${devices} ${devices} flow_report_cases)
endforeach()
foreach(devices cpu sim,sim,cpu cuda:0)
    peer_test(apps.flow_files.${devices} ${devices} flow_file_cases)
endforeach()
foreach(devices cpu cuda:0)
    peer_test(apps.resume_kills.${devices} ${devices} resume_kill_cases)
endforeach()
foreach(devices sim,sim,cpu cuda:0)
    peer_test(apps.resume.${devices} ${devices} resume_cases)
endforeach()
ranks_test(resume cpu cuda:0)
ranks_test(launch cpu cuda:0)
ranks_test(failure cpu cuda:0)
ranks_test(fft cpu cuda:0)
ranks_test(gemm cpu sim,sim,cpu cuda:0)
ranks_test(correlate sim cuda:0)
peer_test(apps.flow_physics cpu flow_physics_cases)
peer_test(apps.flow_refusals cpu flow_refusal_cases)
if(NOT SLUICE_SANITIZE) # these cap the addresses, of which a sanitizer takes terabytes
    peer_test(apps.input_limits cpu input_limit_cases)
    peer_test(apps.input_names cpu input_name_cases)
    peer_test(apps.input_texts cpu input_text_cases)
endif()
peer_test(apps.table_peers cpu table_cases)
peer_test(apps.track_peers cpu track_cases)
# Their jobs are tiny, and on a busy machine OpenMP's spinning would take most of the time.
foreach(part demo help links pages)
    peer_test(manual.${part} cpu manual_cases)
    set_property(TEST manual.${part} APPEND PROPERTY ENVIRONMENT TEST_ONLY=test_${part}
        OMP_WAIT_POLICY=passive
        SLUICE_MPIEXEC=${MPIEXEC_EXECUTABLE} HAS_SCALAPACK=$<TARGET_EXISTS:sluice_scalapack>)
endforeach()
ranks_test(poisson cpu cuda:0)
ranks_test(track cpu sim cuda:0)
ranks_test(heal cpu sim cuda:0)

# Ten passes turn a spike of 4^10 into the binomial coefficients of 20.
sluice_test(example_smooth apps
    ${CMAKE_COMMAND} -E env SLUICE_DEVICES=sim SLUICE_DEVICE_MEMORY=1M $<TARGET_FILE:example_smooth>)
set_tests_properties(example_smooth PROPERTIES
    PASS_REGULAR_EXPRESSION "peak 184756, beside it 167960")
