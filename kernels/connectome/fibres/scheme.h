/* What a gradient scheme allows, and its table for the kernel. */
#ifndef CONNECTOME_SCHEME_H
#define CONNECTOME_SCHEME_H

#include "kernel.h"

/* `table` gets SCHEME_ROWS x padded_volumes values. */
void tabulate_scheme(const sluice_fibre_model *model, int64_t volumes,
                     const sluice_fibre_summary *summary, fit_settings *settings, float *table);

#endif
