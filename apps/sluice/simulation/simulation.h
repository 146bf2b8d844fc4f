/* A run of any model from its first tick, or from a file, to its output. */
#ifndef APPS_SIMULATION_SIMULATION_H
#define APPS_SIMULATION_SIMULATION_H

#include "checkpoints.h"
#include "snapshots.h"

typedef struct {
    const series_form *form;
    /* `rows` gets one for the end of each tick. */
    sluice_status (*advance)(void *model, int64_t ticks, double *rows);
    /* A tick at which the model wants an advance to end. It may be NULL. */
    int64_t (*next_stop)(void *model);
    /* All that a resume needs, but for the stamp, the series and the state. */
    sluice_status (*save)(void *model, sluice_output *output);
    bool shows_progress; /* itself, since its ticks are not alike */
} model_kind;

typedef struct {
    /* The caller sets these. */
    job *run;
    const model_kind *kind;
    void *model;
    const run_options *options;
    const model_state *state;
    run_stamp stamp; /* its tick follows the model's */

    time_series series;
    snapshots *shots;
    checkpoints *kept;
    sluice_new_file *csv;
} simulation;

/* After the start, and before the model is made: claims every file, checks the disks, and loads
 * the series of `resumed`, which may be NULL and is not kept. `course` lasts as long as the job. */
sluice_status simulation_prepare(simulation *course, sluice_input *resumed);

/* Once the series has its row for the present tick: advances to the last, by multiples of `stride`
 * where it can. */
sluice_status simulation_run(simulation *course, int64_t stride);

/* Writes the results, and names them in the summary. */
sluice_status simulation_finish(simulation *course);

#endif
