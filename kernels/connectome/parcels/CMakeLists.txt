sluice_connectome_sources(borders.c layout.c parcellate.c sketch_access.c sketching.c smoothing.c
                          ward.c)
