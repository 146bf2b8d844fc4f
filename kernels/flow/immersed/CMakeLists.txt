target_sources(sluice_grids PRIVATE placeholder.c)
