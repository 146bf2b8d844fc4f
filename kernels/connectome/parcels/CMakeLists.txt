sluice_connectome_sources(layout.c parcellate.c sketch_access.c sketching.c ward.c)
