sluice_connectome_sources(fit.c scheme.c)
