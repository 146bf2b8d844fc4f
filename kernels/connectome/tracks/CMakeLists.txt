sluice_connectome_sources(batches.c checks.c streamlines.c tables.c track.c)
# The same bits on every device.
set_source_files_properties(on_host.c tables.c TARGET_DIRECTORY sluice_connectome
    PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
set_source_files_properties(on_card.cu TARGET_DIRECTORY sluice_connectome
    PROPERTIES COMPILE_OPTIONS --fmad=false)
