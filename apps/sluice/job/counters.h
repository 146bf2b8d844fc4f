/* What a job's devices and files did, added up over its ranks. */
#ifndef APPS_COUNTERS_H
#define APPS_COUNTERS_H

#include "job.h"

/* Collective. Adds that to the summary, with the ranks, the `seconds` and why the CPU works alone.
 */
sluice_status summarise_counters(job *run, double seconds);

#endif
