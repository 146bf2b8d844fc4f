sluice_connectome_sources(open.c)
