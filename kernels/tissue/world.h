/* A world's arrays, and how they are cut. */
#ifndef TISSUE_WORLD_H
#define TISSUE_WORLD_H

#include "layout.h"

#include <common/crew.h>

typedef struct {
    crew members;
    int64_t slab_count, thickness;
    int64_t *cuts;
    int ticks_a_trip;
    bool streams;
    /* If positive, a spread reaches too far for a wavefront, and goes across the planes in tiles of
     * this many rows. */
    int64_t rows_across;
} tissue_plan;

struct sluice_tissue {
    sluice_context *context;
    sluice_sequence *sequence;
    sluice_tissue_setup setup; /* with its own parameters and doses, and no arrays */
    layout shape;
    tissue_plan plan;
    sluice_array *parts[PARTS];
    int64_t tick;
    struct tick_work *work;
};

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
