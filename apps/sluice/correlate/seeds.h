/* The seeds of seed maps. */
#ifndef APPS_CORRELATE_SEEDS_H
#define APPS_CORRELATE_SEEDS_H

#include "analysis.h"

/* If there are any: makes `seed_series` from the means of their raw rows, and names them in /seeds
 * and in the summary. */
sluice_status prepare_seeds(analysis *study);

#endif
