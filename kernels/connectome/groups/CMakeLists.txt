sluice_connectome_sources(compare.c model.c plan.c shuffles.c tasks.c verdicts.c)
