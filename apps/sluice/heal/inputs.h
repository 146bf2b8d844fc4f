/* The files that a world starts from. */
#ifndef APPS_HEAL_INPUTS_H
#define APPS_HEAL_INPUTS_H

#include "state.h"

#include <sluice/results.h>

enum { WOUND_INPUT = SLUICE_FIELD_COUNT, TISSUE_INPUTS };

/* Starts as all zeros, and lasts as long as the job. */
typedef struct {
    sluice_dataset_info found[TISSUE_INPUTS]; /* each field and the wound; or all zeros */
    sluice_array *arrays[TISSUE_INPUTS];
    const sluice_dataset_info *first; /* whose shape they all have, or NULL */
    bool has_healed;                  /* the world is what a run left, and has had its injury */
    double patch_size;                /* that the world records, or 0 */
} tissue_inputs;

/* Before the start. Each name may be NULL. `stress` takes the place of the world's. */
sluice_status describe_tissue_inputs(job *run, const model_state *state, const char *world,
                                     const char *wound, const char *stress, tissue_inputs *inputs);

/* In its place: every field of a run's file. */
sluice_status describe_resumed_fields(job *run, const model_state *state, sluice_input *resumed,
                                      tissue_inputs *inputs);

/* After the start: sets the arrays of `setup`. */
sluice_status open_tissue_inputs(job *run, tissue_inputs *inputs, sluice_tissue_setup *setup);

/* Frees their tiles and files once the world is made. The job does so otherwise. */
tidying close_tissue_inputs;

/* Puts the files in front of the message, if `status` is a refusal. */
sluice_status blame_tissue_inputs(const tissue_inputs *inputs, sluice_status status);

#endif
