/* The direct solver's work arrays, and how a run cuts them into slabs. */
#ifndef POISSON_SCHEDULE_H
#define POISSON_SCHEDULE_H

#include "modes.h"
#include "solve.h"

#include <sizes.h>

enum { PORT_NUMBERS = sizeof(two_port) / sizeof(double) };

struct direct {
    modes modes;
    level finest; /* for the residual */
    sluice_array *spectrum, *entries, *checkpoints, *running;
    sluice_array *mean_line; /* of all ranks' planes; NULL unless the problem is singular */
    /* These are for a rank's slab. */
    sluice_array *ports[2];   /* lines of f64, which take turns to send and to receive */
    sluice_message *messages; /* two for each holder */
    sluice_array *halo;       /* the end planes of u, low and high, and then those beyond them */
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

static inline sluice_operand slab_of(const schedule *slabs, sluice_array *array, int64_t slab,
                                     sluice_access access) {
    int64_t from = slab * slabs->thickness;
    return planes_of(array, from, least(from + slabs->thickness, slabs->run->grid->shape[Z]),
                     access);
}

static inline void discard(const schedule *slabs, sluice_operand part) {
    if (part.array)
        sluice_discard(slabs->run->sequence, part.array, &part.box);
}

static inline void evict(const schedule *slabs, sluice_array *array, int64_t slab) {
    sluice_operand part = slab_of(slabs, array, slab, SLUICE_READ);
    if (part.array && slabs->slab_count > 1)
        sluice_evict(slabs->run->sequence, array, &part.box);
}

/* For a kernel with a cell for each mode in each of `blocks`. */
static inline kernel_arguments along_z(const schedule *slabs, const kernel *cells, int64_t blocks) {
    const modes *own = &slabs->plan->modes;
    kernel_arguments made = arguments_for(slabs->run, cells, &own->along_z);
    made.shape[Z] = blocks;
    made.shape[Y] = own->shape[Y];
    made.shape[X] = own->shape[X];
    return made;
}

/* f with the boundary values in it. Discard the scratch source once this has been used. */
sluice_operand source_of(const schedule *slabs, int64_t slab);

#endif
