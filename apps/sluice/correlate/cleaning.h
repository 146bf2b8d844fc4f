/* How each run is cleaned, and series that are cleaned so. */
#ifndef APPS_CORRELATE_CLEANING_H
#define APPS_CORRELATE_CLEANING_H

#include "analysis.h"

/* Before the job starts: reads the confounds, and checks times and lengths against each run. */
sluice_status plan_cleaning(analysis *study);

/* Makes `row_series`, of which each rank cleans a part. */
sluice_status clean_rows(analysis *study);

/* On this rank alone, in f64, from an array of raw values for each run. */
sluice_status clean_series(const analysis *study, sluice_array *const *raw, sluice_series **series);

/* An f64 scratch array of `rows` x frames for each run, which the job owns. */
sluice_status create_means(const analysis *study, int64_t rows, sluice_array ***means);

#endif
