/* What making and reading a gradient table share. */
#ifndef DIFFUSION_GRADIENTS_H
#define DIFFUSION_GRADIENTS_H

#include <sluice/diffusion.h>

/* Beyond any scanner's in s/mm^2, and below any weighting in s/m^2. */
#define MAX_B 1e6

/* Zeros for `count` volumes. Free it whatever the result. */
sluice_status gradients_allocate(int64_t count, sluice_gradients *gradients);

#endif
