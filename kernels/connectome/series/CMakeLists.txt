sluice_connectome_sources(basis.c basis_reflections.c basis_regressors.c prepare.c series.c
    sharing.c slabs.c window_passes.c windows.c)
