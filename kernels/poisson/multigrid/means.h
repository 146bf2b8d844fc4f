/* The right-hand side that multigrid works on, and the means of the singular parts. */
#ifndef POISSON_MEANS_H
#define POISSON_MEANS_H

#include "slabs.h"

/* Adds what stages it still takes to make the right-hand side, and returns it. */
sluice_array *add_source(sweep *over);

/* Adds the stage that clears `array` outside the mask, and takes `means` (or NULL) off it. It can
 * also round it to f32. */
void add_centring(sweep *over, sluice_array *array, sluice_array *means, bool rounds);

/* The same with the array's own means, which need the sum of its squares. This and the next may
 * submit the sweep and begin it again. */
sluice_status add_own_centring(sweep *over, sluice_array *array, double squares, bool rounds);
sluice_status sum_squares(sweep *over, sluice_array *array, double *squares);

/* Finds the mean of the right-hand side on each singular part, and judges it. */
sluice_status balance_source(multigrid_run *within);

#endif
