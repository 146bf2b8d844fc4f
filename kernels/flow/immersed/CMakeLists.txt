target_sources(sluice_grids PRIVATE
    immersed.c slabs.c stability.c step.c on_host.c
    $<$<BOOL:${SLUICE_HAVE_CUDA}>:${CMAKE_CURRENT_SOURCE_DIR}/on_card.cu>)
set_source_files_properties(on_host.c TARGET_DIRECTORY sluice_grids
    PROPERTIES COMPILE_OPTIONS "-fno-trapping-math;-fno-math-errno")
