sluice_tissue_sources(anatomy.c check.c rates.c table.c)
