/* What the matrix of a whole series and those of its windows have in common. */
#ifndef CONNECTOME_MATRIX_H
#define CONNECTOME_MATRIX_H

#include "holdings.h"

#include <connectome/series/series.h>
#include <sluice/regions.h>

sluice_status check_region_options(const sluice_series *series,
                                   const sluice_region_options *options);

/* Refuses an exact inverse from `freedom` degrees of freedom, if the live rows are more. */
sluice_status check_freedom_to_invert(const sluice_series *series,
                                      const sluice_region_options *options, int64_t freedom);

/* An array with `gain` for each live row, times its spread for a covariance, and 0 for the rest. */
sluice_array *hold_row_scales(holdings *held, const sluice_series *series, double gain);

#endif
