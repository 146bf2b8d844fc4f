/* A world's arrays, and how they are cut. */
#ifndef TISSUE_WORLD_H
#define TISSUE_WORLD_H

#include "plan.h"

struct sluice_tissue {
    sluice_context *context;
    sluice_sequence *sequence;
    sluice_tissue_setup setup; /* with its own parameters and doses, and no arrays */
    layout shape;
    tissue_plan plan;
    sluice_array *parts[PARTS];
    int64_t tick;
    struct trip_arrays *trip;
    struct ledger *ledger;
};

/* As sluice_tissue_create(), on `members` unless that is NULL. */
sluice_status world_create(sluice_context *context, const sluice_tissue_setup *setup,
                           int64_t expected_ticks, const crew *members, sluice_tissue **world);

sluice_status world_check_ticks(int64_t done, int64_t more);

/* A scratch array of (plane, field, row, x). */
sluice_status world_scratch(const sluice_tissue *world, sluice_type type, int64_t fields,
                            sluice_array **array);

/* Submits what fills every part, slab by slab, and waits if `setup` has arrays to judge. Its
 * parameters are the world's. */
sluice_status fields_fill(sluice_tissue *world, const sluice_tissue_setup *setup);

/* Of sluice_tissue_check(): the types and shapes of the arrays. */
sluice_status fields_check(const sluice_tissue_setup *setup);

/* The devices that a slab's tasks run on, for sluice_group_begin(). */
uint32_t slab_owner(const sluice_tissue *world, int64_t slab);

/* Call it when a pass is done with a slab of a part. If the world streams, that leaves the card. */
void slab_done(const sluice_tissue *world, world_part part, int64_t slab);

#endif
