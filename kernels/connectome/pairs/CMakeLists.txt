sluice_connectome_sources(correlate.c dense.c density.c outlet.c pairing.c
    panels.c pieces.c plan.c portion.c sample.c span.c)
