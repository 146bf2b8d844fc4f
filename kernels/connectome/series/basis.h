/* The space that a run's cleaning removes. */
#ifndef CONNECTOME_BASIS_H
#define CONNECTOME_BASIS_H

#include <sluice/series.h>

/* Orthonormal vectors over the kept frames, all orthogonal to the constant. They span what is
 * removed or what is left, whichever takes fewer. */
typedef struct {
    double *vectors; /* count x kept frames, row-major, or NULL; the caller frees it */
    int64_t count;
    bool is_what_is_left;
    int64_t regressors; /* independent ones, with the constant */
} cleaning_basis;

/* `times` are the `kept` frames among the `recorded`. Checks the cleaning, and refuses one with
 * regressors that leave fewer than 2 degrees of freedom. */
sluice_status cleaning_basis_of(sluice_context *context, const sluice_cleaning *cleaning,
                                int64_t recorded, const int64_t *times, int64_t kept,
                                cleaning_basis *basis);

#endif
