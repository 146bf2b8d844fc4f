sluice_tissue_sources(ledger.c operations.c trip.c moves_on_host.c moves_on_card.cu
    turns_on_host.c turns_on_card.cu)
