sluice_connectome_sources(centrality.c holdings.c matrix.c means.c passes.c pieces.c rows.c
    states.c states_summary.c states_tasks.c window_matrices.c)
