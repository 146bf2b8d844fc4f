/* The right-hand side that multigrid works on, and the means of the singular parts. */
#ifndef POISSON_MEANS_H
#define POISSON_MEANS_H

#include "slabs.h"

/* Adds what stages it still takes to make the right-hand side, and returns it. */
sluice_array *add_source(sweep *over);

/* Adds the stage that clears `array` outside the mask, and takes `means` (or NULL) off it. */
void add_centring(sweep *over, sluice_array *array, sluice_array *means);

/* Finds the mean of the right-hand side on each singular part, and judges it. */
sluice_status balance_source(multigrid_run *within);

/* Finds those of u or of a correction to it, the sum of whose squares is given. */
sluice_status find_means(multigrid_run *within, sluice_array *array, double squares);

#endif
