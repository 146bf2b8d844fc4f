/* Results by region: the series, their matrix, its windows and their states. */
#ifndef APPS_CORRELATE_BY_REGION_H
#define APPS_CORRELATE_BY_REGION_H

#include "analysis.h"

/* Makes `region_series`, from the atlas's means or from the rows. */
sluice_status prepare_regions(analysis *study);

sluice_status correlate_by_region(const analysis *study);

#endif
