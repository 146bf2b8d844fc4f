target_sources(sluice_grids PRIVATE path.c shape.c vessel.c)
sluice_cell_kernels(vessel F64_ONLY)
