/* The stages of a V-cycle. */
#ifndef POISSON_CYCLE_H
#define POISSON_CYCLE_H

#include "slabs.h"

/* Before the coarse correction, and as many after it. Four, taken singly or in pairs, leave u in
 * the array where it began. */
enum { SMOOTHING_STEPS = 4 };

void add_smoothing(sweep *over, sluice_array *u, sluice_array *f, int steps, bool from_zero);

/* The next level's f becomes the residual. `u` is NULL for 0. `sums` (or NULL) gets its
 * residual_sums. */
void add_restriction(sweep *over, sluice_array *u, sluice_array *f, sluice_array *sums);

/* `sums` (or NULL) gets the squares of the correction. */
void add_prolongation(sweep *over, sluice_array *u, bool from_zero, sluice_array *sums);

/* On the level's own u and f: the way down, and the way up. */
void add_descent(sweep *over, bool from_zero);
void add_ascent(sweep *over);

/* The second level's u becomes the correction for its f, or a better one. */
sluice_status cycle_on_coarse_levels(multigrid_run *within, bool from_zero);

#endif
