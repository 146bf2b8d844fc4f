/* The files that a world starts from. */
#ifndef APPS_HEAL_INPUTS_H
#define APPS_HEAL_INPUTS_H

#include "arguments.h"
#include "job/job.h"

#include <sluice/tissue.h>

typedef struct {
    int64_t shape[3];
    const sluice_dataset_info *fields[SLUICE_FIELD_COUNT], *wound; /* or NULL */
    bool has_healed;   /* --world is what an earlier run left, and so has had its injury */
    double patch_size; /* that --world records, or 0 */
} tissue_inputs;

/* Before the start: finds --world, --wound and --stress, and the shape that they or --size give. */
sluice_status describe_tissue_inputs(job *run, const heal_arguments *heal, tissue_inputs *inputs);

/* After it: sets the arrays of `setup`, which the job owns. */
sluice_status open_tissue_inputs(job *run, const tissue_inputs *inputs, sluice_tissue_setup *setup);

#endif
