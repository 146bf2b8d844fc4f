target_sources(sluice_grids PRIVATE copies.c measures.c pace.c solvers.c steps.c)
sluice_cell_kernels(fluid F64_ONLY)
