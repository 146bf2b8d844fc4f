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
    int slowest_axis;    /* of f as it is stored */
    sluice_portion slab; /* this rank's planes across it, once the inputs are open */
    poisson_input of[INPUT_COUNT], faces[MAX_AXES][SIDES];
} poisson_inputs;

/* Before the job starts. `inputs` is all zeros. */
sluice_status describe_poisson_inputs(job *run, const poisson_arguments *poisson,
                                      poisson_inputs *inputs);

/* f and the values on the faces then hold only the slab. */
sluice_status open_poisson_inputs(job *run, poisson_inputs *inputs);

/* Of an array, or NULL, whose `axis` is the grid's slowest. */
sluice_status narrow_to_slab(job *run, const poisson_inputs *inputs, int axis,
                             sluice_array **array);

#endif
