/* A model's fields on a grid of three axes, and how they get into a file. */
#ifndef APPS_SIMULATION_STATE_H
#define APPS_SIMULATION_STATE_H

#include "job/job.h"

enum { MAX_STATE_FIELDS = 32 };

/* The root attribute that holds `spacing`. */
#define SPACING_ATTRIBUTE "spacing"

typedef struct {
    int64_t shape[3];
    double spacing;
    sluice_xdmf_field fields[MAX_STATE_FIELDS]; /* whose datasets are /state/NAME */
    int field_count;
    /* Fills and flushes the arrays that are not NULL, with every step-th value on each axis. */
    sluice_status (*export)(void *fields_of, int64_t step, sluice_array *const *arrays);
    void *fields_of;

    /* The rest may be zeros. A bit for each field that only a resume needs, which is never shown,
     * and for each that a resume does not. */
    uint32_t hidden, derived;
    /* Writes what else belongs to the state, such as the surface. */
    sluice_status (*save_rest)(void *fields_of, bool for_resuming, sluice_output *output);
    int64_t rest_bytes;
    sluice_xdmf_surface surface;
} model_state;

typedef struct {
    uint32_t fields; /* a bit for each */
    int64_t step;
} state_part;

#define WHOLE_STATE ((state_part){UINT32_MAX, 1})

/* Letter case does not matter. An unknown or hidden name is refused with the nearest valid one. */
sluice_status find_state_field(const model_state *state, const char *name, int *field);

int64_t state_bytes(const model_state *state, state_part part);

sluice_status save_state(job *run, const model_state *state, state_part part,
                         sluice_output *output);

/* The grid refers to `fields`, which is filled. */
sluice_xdmf_grid state_grid(const model_state *state, state_part part,
                            sluice_xdmf_field fields[MAX_STATE_FIELDS]);

/* Names the whole state in the summary as a result, and describes it for ParaView. */
sluice_status announce_state(job *run, const model_state *state);

#endif
