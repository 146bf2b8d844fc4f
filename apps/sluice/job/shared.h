/* What the ranks of a job must have in common in the file system. These calls are collective. */
#ifndef APPS_JOB_SHARED_H
#define APPS_JOB_SHARED_H

#include "job.h"

/* Refuses an input that is not the same on every rank. Copies on the nodes' own disks are fine. */
sluice_status compare_inputs(job *run);

/* Has every rank remove the first's `file` on a failure, since the first may have been killed. */
sluice_status share_temporary(job *run, const sluice_new_file *file);

#endif
