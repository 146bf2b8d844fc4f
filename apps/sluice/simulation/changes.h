/* The parameters that were given other values when a run was resumed. */
#ifndef APPS_SIMULATION_CHANGES_H
#define APPS_SIMULATION_CHANGES_H

#include "job/job.h"

#include <sluice/parameters.h>
#include <sluice/results.h>

/* Each holds for the ticks after its own. All zeros is none. */
typedef struct {
    int64_t count;
    int64_t *ticks;
    const char **names;
    double *before, *after;
} parameter_changes;

/* Those of `resumed`, and then the differences at `tick`, which the summary names. The job owns
 * the lists. */
sluice_status gather_changes(job *run, sluice_input *resumed, int64_t tick,
                             const sluice_parameters *before, const sluice_parameters *after,
                             parameter_changes *changes);

/* As /changes, or nothing if there are none. */
sluice_status save_changes(const parameter_changes *changes, sluice_output *output);

#endif
