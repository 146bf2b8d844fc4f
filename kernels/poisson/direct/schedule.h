/* The direct solver's work arrays, and how a run cuts them into slabs. */
#ifndef POISSON_SCHEDULE_H
#define POISSON_SCHEDULE_H

#include "modes.h"
#include "solve.h"

struct direct {
    modes modes;
    level finest; /* for the residual */
    sluice_array *spectrum, *entries, *checkpoints, *running, *mean_line;
};

typedef struct {
    const direct *plan;
    const poisson_run *run;
    bool measures;
    int64_t thickness, slab_count;
    int64_t segment;    /* slabs */
    int64_t first_kept; /* the spectrum from this slab on is made only once */
    int64_t workspace_room;
} schedule;

/* Fills in all but the first three members. */
void choose_slabs(schedule *slabs);

#endif
