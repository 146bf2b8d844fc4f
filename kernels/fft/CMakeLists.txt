target_include_directories(sluice_grids PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_sources(sluice_grids PRIVATE fft.c on_ranks.c outline.c passes.c plan.c rounds.c spread.c step.c)
sluice_cell_kernels(fft)
