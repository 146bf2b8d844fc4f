/* The datasets of a Poisson problem: found, checked against each other, and opened. */
#ifndef APPS_POISSON_INPUTS_H
#define APPS_POISSON_INPUTS_H

#include "arguments.h"
#include "job/job.h"

typedef struct {
    const sluice_dataset_info *info; /* NULL where there is none */
    sluice_array *array;
    void *values; /* of a vector, which is read into memory */
} poisson_input;

typedef struct {
    sluice_extent grid;
    int slowest_axis; /* of f as it is stored */
    poisson_input of[INPUT_COUNT], faces[MAX_AXES][SIDES];
} poisson_inputs;

/* Before the job starts. `inputs` is all zeros. */
sluice_status describe_poisson_inputs(job *run, const poisson_arguments *poisson,
                                      poisson_inputs *inputs);

sluice_status open_poisson_inputs(job *run, poisson_inputs *inputs);

#endif
