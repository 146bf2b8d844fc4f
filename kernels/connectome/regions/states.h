/* The inside of a fit of states. */
#ifndef CONNECTOME_STATES_H
#define CONNECTOME_STATES_H

#include "holdings.h"
#include "kernels.h"
#include "passes.h"

#include <sluice/regions.h>

typedef struct {
    const sluice_cohort *cohort;
    int64_t windows, size, states;
    int64_t edges, width; /* of a packed window, without its diagonal and with it */
    slab_pass pass;
    int64_t *cuts; /* between slabs, none of which spans two subjects */
    int64_t slab_count;
    bool is_backwards;     /* passes run to and fro, to start with what is still on the card */
    sluice_array *packed;  /* f32, windows x width */
    sluice_array *sums;    /* batch x states rows of that width: of each state's windows */
    sluice_array *centres; /* as many rows of edges, those of the running restarts first */

    /* The restarts of a batch. Those that still run are first in each of these. */
    int batch, running;
    int slots[MOST_BATCHED_RESTARTS]; /* among the sums, and among the restarts of the batch */
    int32_t *current, *next;          /* batch x windows: states before a pass, and after it */
    double *distances;                /* as many, or as the seeding needs; less `squares` */
    double *shares;                   /* batch x states: 1 over the number of windows */
    double *squares;                  /* of each window */
} state_fit;

/* ---- states_tasks.c ---- */

/* Sets the batch and the slabs, begins the pass, and makes the arrays. */
sluice_status plan_fit(holdings *held, state_fit *fit, int64_t restarts);

/* Also sets the squares. */
sluice_status pack_windows(state_fit *fit);

/* The distances from each of `count` windows. */
sluice_status measure_from_windows(state_fit *fit, const int64_t *windows, int64_t count);

typedef struct {
    const int64_t *seeds; /* the windows that are the centres; NULL: the states' means are */
    bool is_frozen;       /* only the distances are wanted */
    bool is_given;        /* `next` is already chosen */
} reassignment;

/* Chooses `next` with its distances, and moves the sums there from `current`. */
sluice_status reassign(state_fit *fit, reassignment how);

/* ---- states_summary.c ---- */

sluice_status allocate_states(const state_fit *fit, sluice_states *states);

/* Takes the sequence and the centroids from a running restart. */
sluice_status keep_restart(const state_fit *fit, int position, sluice_states *states);

/* From the sequence. */
void summarise_subjects(const sluice_cohort *cohort, sluice_states *states);

static inline int64_t windows_of(const sluice_subject *subject) {
    return sluice_array_extent(subject->matrices)->shape[0];
}

#endif
