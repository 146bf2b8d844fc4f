sluice_tissue_sources(export.c fill.c pieces.c on_host.c on_card.cu)
