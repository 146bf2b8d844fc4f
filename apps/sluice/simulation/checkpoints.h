/* One file from which a run can go on, replaced whole from time to time. */
#ifndef APPS_SIMULATION_CHECKPOINTS_H
#define APPS_SIMULATION_CHECKPOINTS_H

#include "job/job.h"
#include "run_options.h"
#include "stamp.h"

typedef struct checkpoints checkpoints;

typedef struct {
    const checkpoint_options *asked;
    run_stamp start;     /* where the run stands; if it resumes, with the kind of that file */
    const char *resumed; /* that file, or NULL */
    int64_t bytes;       /* of one */
    int64_t other_bytes; /* that will go to the output's disk meanwhile */
    sluice_status (*save)(void *data, sluice_output *output);
    void *data;
} checkpoint_plan;

/* After the start, and the job's further files: checks the name and the disk. The job owns the
 * result, and once it has committed removes a checkpoint that the user did not name. */
sluice_status checkpoints_start(job *run, const checkpoint_plan *plan, checkpoints **started);

/* Advance no further than this. It may be INT64_MAX. */
int64_t checkpoints_next_tick(const checkpoints *kept, int64_t tick);

/* After an advance of `seconds`: writes one if it is due. If the time limit leaves no room for
 * another advance, it writes one and fails. One that cannot be written is only a warning, since the
 * run may yet succeed. */
sluice_status checkpoints_visit(checkpoints *kept, int64_t tick, double seconds);

void checkpoints_summarise(const checkpoints *kept);

#endif
