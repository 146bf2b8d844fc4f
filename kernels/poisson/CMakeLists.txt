target_include_directories(sluice_grids PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_sources(sluice_grids PRIVATE
    calls.c company.c faults.c geometry.c level.c run.c table.c
    direct/chain.c direct/modes.c direct/planes.c direct/ports.c direct/residual.c
    direct/schedule.c direct/solve.c
    multigrid/cycle.c multigrid/hierarchy.c multigrid/labels.c multigrid/means.c multigrid/slabs.c
    multigrid/solve.c multigrid/verdict.c)
sluice_cell_kernels(poisson)
