/* The seeds of seed maps. */
#ifndef APPS_CORRELATE_SEEDS_H
#define APPS_CORRELATE_SEEDS_H

#include "analysis.h"

#include <sluice/live.h>

/* If there are any: makes `seed_series` from the means of their raw rows, and names them in /seeds
 * and in the summary. */
sluice_status prepare_seeds(analysis *study);

/* In its place, where the series are not made beforehand: gives each seed's rows and its name,
 * which are the job's. */
sluice_status list_seeds(const analysis *study, sluice_live_seed *seeds, const char **names);

#endif
