/* What a cleaning asks for, as vectors. */
#ifndef CONNECTOME_BASIS_REGRESSORS_H
#define CONNECTOME_BASIS_REGRESSORS_H

#include "basis_reflections.h"

#include <sluice/series.h>

typedef struct {
    const sluice_cleaning *cleaning;
    int64_t recorded, kept;
    const int64_t *times;
    int64_t lowest, highest; /* the pass band, in cycles over the recorded frames */
} cleaning_model;

/* Checks the cleaning, and sets the pass band. */
sluice_status settle_model(cleaning_model *model);

/* Sines and cosines in the pass band, or outside it. The constant is in neither. */
int64_t wave_count(const cleaning_model *model, bool passing);

/* Those waves, which are orthonormal over the recorded frames. `waves` gets a vector for each, over
 * the kept frames, and `gaps` a vector for each censored frame, over the waves. */
sluice_status fill_waves(const cleaning_model *model, bool passing, double *waves, double *gaps);

/* The polynomials and the confounds over the kept frames, each with a norm of 1 or 0. */
void fill_nuisances(const cleaning_model *model, double *vectors);

#endif
