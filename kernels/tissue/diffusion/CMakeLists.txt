sluice_tissue_sources(diffusion.c taps.c on_host.c on_card.cu)
