find_package(OpenMP REQUIRED COMPONENTS C)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)
find_path(INIH_INCLUDE_DIR ini.h REQUIRED)
find_library(INIH_LIBRARY inih REQUIRED)

# The parts are a library so that the tests can reach them.
add_library(sluice_program_parts STATIC
    commands/compare.c
    commands/correlate.c
    commands/export.c
    commands/fft.c
    commands/fibres.c
    commands/gemm.c
    commands/generate.c
    commands/generate_bold.c
    commands/generate_cohort.c
    commands/generate_dwi.c
    commands/generate_field.c
    commands/generate_matrix.c
    commands/generate_tissue.c
    commands/heal.c
    commands/import.c
    commands/info.c
    commands/parcellate.c
    commands/poisson.c
    commands/solve.c
    commands/states.c
    commands/track.c
    compare/checks.c
    compare/cursor.c
    compare/design.c
    compare/entries.c
    compare/findings.c
    compare/gather.c
    compare/nodes.c
    compare/outputs.c
    compare/scan.c
    compare/states.c
    correlate/account.c
    correlate/analysis.c
    correlate/arguments.c
    correlate/by_region.c
    correlate/by_row.c
    job/cards.c
    correlate/cleaning.c
    correlate/cohort.c
    correlate/conflicts.c
    correlate/demands.c
    correlate/inputs.c
    correlate/maps.c
    correlate/regions.c
    correlate/seeds.c
    correlate/states.c
    correlate/values.c
    correlate/windows.c
    exchange/choice.c
    exchange/csv.c
    exchange/fsl.c
    exchange/image_input.c
    exchange/state_table.c
    fibres/account.c
    fibres/arguments.c
    fibres/volumes.c
    flow/cases.c
    flow/parameters.c
    flow/references.c
    generate/dwi_arguments.c
    generate/dwi_files.c
    generate/sample.c
    generate/truth.c
    heal/account.c
    heal/arguments.c
    heal/baseline.c
    heal/doses.c
    heal/ensemble.c
    heal/ensemble_account.c
    heal/ensemble_output.c
    heal/ensemble_plan.c
    heal/ensemble_tables.c
    heal/interval.c
    heal/names.c
    heal/observations.c
    heal/report.c
    heal/report_courses.c
    heal/report_film.c
    heal/report_slices.c
    heal/inputs.c
    heal/resume.c
    heal/state.c
    heal/study.c
    heal/variations.c
    job/belongings.c
    job/beside.c
    job/destinations.c
    job/inputs.c
    job/interrupt.c
    job/job.c
    job/options.c
    job/progress.c
    job/sparse_result.c
    job/summary.c
    job/tables.c
    job/tidying.c
    parameters/file.c
    parameters/lines.c
    parameters/listing.c
    parameters/stored.c
    parcellate/matrices.c
    poisson/account.c
    poisson/arguments.c
    poisson/boundaries.c
    poisson/failure.c
    poisson/inputs.c
    report/axes.c
    report/bins.c
    report/brain_planes.c
    report/comparison.c
    report/connectivity.c
    report/curve.c
    report/fibre_planes.c
    report/heat_map.c
    report/picture.c
    report/player.c
    report/reel.c
    report/report.c
    report/slice.c
    report/state_course.c
    report/time_course.c
    report/timeline_plot.c
    report/visits.c
    simulation/changes.c
    simulation/checkpoints.c
    simulation/resumed.c
    simulation/run_options.c
    simulation/series.c
    simulation/simulation.c
    simulation/snapshot_folder.c
    simulation/snapshots.c
    simulation/spill.c
    simulation/stamp.c
    simulation/state.c
    simulation/stored_list.c
    solve/factors.c
    solve/norms.c
    solve/system.c
    track/account.c
    track/arguments.c
    track/by_region.c
    track/inputs.c
    track/room.c)
target_include_directories(sluice_program_parts PUBLIC .)
target_link_libraries(sluice_program_parts
    PUBLIC sluice_app_common sluice_connectome sluice_datasets sluice_grids sluice_tissue Threads::Threads
    PRIVATE sluice_common OpenMP::OpenMP_C PkgConfig::ZLIB resolv ${INIH_LIBRARY})
target_include_directories(sluice_program_parts SYSTEM PRIVATE ${INIH_INCLUDE_DIR})
sluice_embed(sluice_program_parts heal/report_slices.js report/player.js)
sluice_strict_warnings(sluice_program_parts)

add_executable(sluice_program main.c)
set_target_properties(sluice_program PROPERTIES OUTPUT_NAME sluice)
target_link_libraries(sluice_program PRIVATE sluice_program_parts)
sluice_strict_warnings(sluice_program)
