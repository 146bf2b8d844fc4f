/* Measured time courses, and how far a world's series are from them. */
#ifndef APPS_HEAL_OBSERVATIONS_H
#define APPS_HEAL_OBSERVATIONS_H

#include "report.h"

#define MISFIT_MEANING "the root mean square of (model - observed) / scale"

/* All zeros is none. */
typedef struct {
    observed_point *points;
    double *scales; /* a point's standard deviation, or else the size of its series' values */
    int64_t count;
} observations;

/* Before the start. The job owns the result, spares the file, and names it in the summary. */
sluice_status read_observations(job *run, const char *path, int64_t last_tick, observations *seen);

/* `rows` has SLUICE_SERIES_COUNT values for each tick from 0 to the last. */
double misfit_of(const observations *seen, const double *rows);

/* As /observations. */
sluice_status save_observations(job *run, const observations *seen);

/* For one world: saves them, and gives its misfit in the summary and as an attribute there.
 * With none, it does nothing. */
sluice_status judge_world(job *run, const observations *seen, const double *rows);

#endif
