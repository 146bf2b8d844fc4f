/* A subject's levels of the chemicals, from a table. */
#ifndef APPS_HEAL_BASELINE_H
#define APPS_HEAL_BASELINE_H

#include "job/job.h"

#include <sluice/parameters.h>

/* Before the start: sets C.baseline for each chemical that has a value. The job spares the file,
 * and names it in the summary. */
sluice_status read_baseline(job *run, const char *path, sluice_parameters *parameters);

#endif
