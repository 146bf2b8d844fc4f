/* Where a world runs, how thick its slabs are, and how many ticks each takes on one trip there. */
#ifndef TISSUE_PLAN_H
#define TISSUE_PLAN_H

#include "diffusion/taps.h"

#include <common/crew.h>

enum { MOST_TICKS_A_TRIP = 10, TISSUE_STREAMS = 2 };

typedef struct {
    crew members;
    int64_t slab_count, thickness;
    int64_t *cuts;
    int ticks_a_trip;
    bool streams;
    /* If positive, a spread reaches too far for a wavefront, and goes across the planes in tiles of
     * this many rows. */
    int64_t rows_across;
    tap_shape taps;
    int longest_step;
} tissue_plan;

/* In each of these, setup->parameters is not NULL. */

/* For `ticks` ticks of this world and others like it. */
sluice_status plan_choose_crew(sluice_context *context, const sluice_tissue_setup *setup,
                               int64_t ticks, crew *members);

/* The room that the world takes as one slab. */
int64_t plan_whole_bytes(const sluice_tissue_setup *setup);

/* The caller frees its cuts. */
sluice_status plan_make(sluice_context *context, const sluice_tissue_setup *setup,
                        const crew *members, tissue_plan *plan);

/* How many slabs on each side a task needs, to see that many planes. */
int plan_neighbours(const tissue_plan *plan, int64_t planes);

#endif
