target_sources(sluice_datasets PRIVATE
    fibre_reader.c fibre_writer.c fsl_axes.c gradient_reader.c gradients.c layout.c passages.c
    phantom.c tck.c)
