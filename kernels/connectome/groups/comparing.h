/* A comparison in progress. Batches of permutations each pass over the tests, a slab at a time. */
#ifndef CONNECTOME_COMPARING_H
#define CONNECTOME_COMPARING_H

#include "kernels.h"
#include "model.h"

#include <connectome/regions/holdings.h>

typedef struct {
    int64_t batch, slab_tests;
    int64_t workers; /* each has a share of the batch, and a block of dot products */
    int64_t block_permutations, block_tests;
} comparing_tiles;

enum { TALLY_WORDS = sizeof(test_tally) / 8, DRAW_WORDS = sizeof(null_draw) / 8 };

typedef struct {
    holdings held;
    const sluice_model *model;
    const sluice_tests *tests;
    int64_t test_count, permutations;
    scoring rule;
    uint32_t device; /* as a mask. The forests and the tallies stay on one. */
    comparing_tiles tiles;
    sluice_array *tallies; /* TALLY_WORDS for each test */
    null_draw *draws;
} comparing;

extern const sluice_operation *const permuting;

static inline double permuting_flops(const sluice_model *model, int64_t tests,
                                     int64_t permutations) {
    return 2 * (double)tests * (double)permutations * (double)(model->columns * model->items);
}

/* With the workspace of `tiles`. */
sluice_cost permuting_cost(const comparing *work, const comparing_tiles *tiles, int64_t tests,
                           int64_t permutations);

/* Sets `device` and `tiles`. */
sluice_status plan_comparing(comparing *work);

/* How many tests the host looks at together. */
int64_t host_slab_tests(const comparing *work);

/* Fills `tallies` and `draws`. */
sluice_status permute_tests(comparing *work);

/* Turns those into the results. */
sluice_status give_verdicts(comparing *work, sluice_array *statistics, sluice_comparison *found);

#endif
