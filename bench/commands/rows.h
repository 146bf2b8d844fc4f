/* One job, as a process of its own in the current folder. */
#ifndef BENCH_COMMANDS_ROWS_H
#define BENCH_COMMANDS_ROWS_H

#include "jobs.h"
#include "whole_command.h"

typedef struct {
    whole_command command;
    const job *job;
    job_size size;
    int repeat;
} job_run;

/* For a job with no label. */
sluice_status job_make_inputs(job_run *run);

/* A row_function. */
sluice_status job_measure(void *self, sluice_context *unused, json_t *row);

#endif
