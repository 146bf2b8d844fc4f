target_sources(sluice_connectome PRIVATE basis.c basis_reflections.c basis_regressors.c)
