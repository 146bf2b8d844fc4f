foreach(name cards correlate_cards correlate_checks disk flow_checks grid_cards grid_checks
        heal_checks latency_checks routines sweeps verification)
    sluice_test_program(test_bench_${name} ${name}.c)
    target_link_libraries(test_bench_${name} PRIVATE sluice_bench_parts)
    sluice_test(bench.${name} bench test_bench_${name})
endforeach()
target_sources(test_bench_cards PRIVATE mock_card.c)
target_sources(test_bench_correlate_cards PRIVATE mock_card.c)
target_sources(test_bench_flow_checks PRIVATE mock_card.c)
target_sources(test_bench_grid_cards PRIVATE mock_card.c)
target_sources(test_bench_heal_checks PRIVATE mock_card.c)
target_link_libraries(test_bench_latency_checks PRIVATE sluice_kernel_parts)
foreach(name flow_checks grid_cards heal_checks)
    target_compile_definitions(test_bench_${name} PRIVATE
        MOCK_CUPY="${CMAKE_CURRENT_SOURCE_DIR}/mock_cupy")
endforeach()
sluice_test(bench.flow_peers bench test_bench_flow_checks
    ${PROJECT_BINARY_DIR}/wheels/numpy2/bin:/usr/bin)
sluice_test(bench.heal_peers bench test_bench_heal_checks
    ${PROJECT_BINARY_DIR}/wheels/numpy2/bin:/usr/bin)
sluice_test(bench.grid_peers bench test_bench_grid_cards
    ${PROJECT_BINARY_DIR}/wheels/numpy2/bin:/usr/bin)
sluice_test(bench.correlate_peers bench test_bench_correlate_cards numpy)
sluice_test(bench.correlate_torch bench test_bench_correlate_cards torch)

foreach(name bad_calls blas correlate flow gemm grids heal latency preload tasks track)
    sluice_test_program(test_bench_${name} ${name}.c)
    target_link_libraries(test_bench_${name} PRIVATE test_apps_support)
    target_include_directories(test_bench_${name} PRIVATE ${PROJECT_SOURCE_DIR}/bench/common)
    add_dependencies(test_bench_${name} sluice-bench)
endforeach()
sluice_test(bench.bad_calls bench test_bench_bad_calls)
sluice_test(bench.track_peer bench test_bench_track cpu tckgen)
foreach(devices cpu sim cuda:0)
    sluice_test(bench.blas.${devices} bench test_bench_blas ${devices})
    sluice_test(bench.correlate.${devices} bench test_bench_correlate ${devices})
    sluice_test(bench.flow.${devices} bench test_bench_flow ${devices})
    sluice_test(bench.gemm.${devices} bench test_bench_gemm ${devices})
    sluice_test(bench.grids.${devices} bench test_bench_grids ${devices})
    sluice_test(bench.heal.${devices} bench test_bench_heal ${devices})
    sluice_test(bench.latency.${devices} bench test_bench_latency ${devices})
    sluice_test(bench.tasks.${devices} bench test_bench_tasks ${devices})
    sluice_test(bench.track.${devices} bench test_bench_track ${devices})
endforeach()

add_library(mock_nvblas MODULE mock_nvblas.c)
set_target_properties(mock_nvblas PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
add_dependencies(test_bench_preload mock_nvblas sluice_blas)
target_compile_definitions(test_bench_preload PRIVATE
    SCRIPT="${PROJECT_SOURCE_DIR}/bench/preload.py"
    DROP_IN="$<TARGET_FILE:sluice_blas>" MOCK_NVBLAS="$<TARGET_FILE:mock_nvblas>")
sluice_test(bench.preload bench test_bench_preload sim)
