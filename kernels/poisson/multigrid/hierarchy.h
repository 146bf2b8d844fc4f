/* The multigrid plan: the levels down to one cell, their work arrays, and the singular parts. */
#ifndef POISSON_HIERARCHY_H
#define POISSON_HIERARCHY_H

#include "../run.h"

#include <grid/stages.h>

enum { MOST_LEVELS = 192 };

typedef struct {
    level grid;
    /* Below the finest level, the correction and its source. On it, those of the preconditioner. */
    sluice_array *u, *f;
    sluice_array *spare; /* smoothing goes to and fro between u and this */
    /* The current run's slabs, and the same slabs on the next coarser level. */
    int64_t slab_count, *cuts, *coarse_cuts;
} multigrid_level;

typedef struct {
    double volume; /* in cells of the mean width */
    int64_t cell[GRID_AXES];
} singular_part;

/* Connected parts on which u is only defined up to a constant. */
typedef struct {
    int64_t count;
    singular_part *parts;
    sluice_array *labels;      /* of each cell; NULL if there is no mask */
    table part_of_label;       /* int32_t; -1 where the part is not singular */
    sluice_array *of_f, *of_u; /* each part's sums, and then its mean */
} singular_parts;

typedef struct multigrid {
    int level_count;
    multigrid_level levels[MOST_LEVELS];
    int64_t *slab_numbers; /* the cuts of an array of sums */
    bool has_mask;
    sluice_array *direction; /* of conjugate gradients */
    /* k, and 0 outside the mask; NULL if there is neither. The finest level's faces are five times
     * as large, so while it streams each sweep makes them anew. */
    sluice_array *conductivity;
    bool keeps_faces;
    double contrast; /* the mean of k over its harmonic mean */
    singular_parts singular;
} multigrid;

/* `run` has no crew yet. Destroy the plan whatever the result; NULL is fine. */
sluice_status multigrid_create(poisson_run *run, sluice_array *coefficient, sluice_array *mask,
                               multigrid **plan);
void multigrid_destroy(multigrid *plan);

/* Fills in the parts, and for a mask the labels. */
sluice_status find_singular_parts(const poisson_run *run, sluice_array *mask,
                                  singular_parts *found);

#endif
