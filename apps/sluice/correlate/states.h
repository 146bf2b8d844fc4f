/* /states: recurring states, fitted over the windows of one subject or of many. */
#ifndef APPS_CORRELATE_STATES_H
#define APPS_CORRELATE_STATES_H

#include "job/job.h"

#include <sluice/regions.h>

enum { MAX_STATES = 1000 };

typedef struct {
    sluice_cohort cohort; /* whose subjects all have one step */
    const char *const *names;
    double repetition_time; /* or 0 */
} named_cohort;

/* Fits them, and adds them to the output and the summary. */
sluice_status find_states(job *run, const named_cohort *group);

#endif
