target_sources(sluice_datasets PRIVATE
    bedpostx.c budget.c dot_import.c dot_lines.c dot_places.c dot_writer.c fibre_reader.c
    fibre_writer.c fsl_axes.c fsl_files.c gradient_reader.c gradients.c layout.c passages.c
    phantom.c tck.c)
