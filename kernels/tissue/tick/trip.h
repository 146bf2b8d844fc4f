/* A trip takes every slab through some ticks, as one sweep with three stages a tick: the turn, and
 * then side by side the pass across planes and the moves. */
#ifndef TISSUE_TRIP_H
#define TISSUE_TRIP_H

#include <sluice/tissue.h>

typedef struct trip_arrays trip_arrays;

sluice_status trip_arrays_create(sluice_tissue *world);
void trip_arrays_destroy(trip_arrays *arrays);

/* These submit, and their rows are filled by ledger_settle() at the latest. `ticks` are at most the
 * plan's for a trip. */
sluice_status trip_submit(sluice_tissue *world, int ticks, double (*rows)[SLUICE_SERIES_COUNT]);
sluice_status trip_submit_census(sluice_tissue *world, double *row);

#endif
