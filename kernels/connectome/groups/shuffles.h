/* The permutations, in turn. Permuting the design's rows is as good as permuting every residual. */
#ifndef CONNECTOME_SHUFFLES_H
#define CONNECTOME_SHUFFLES_H

#include "model.h"

typedef struct {
    const sluice_model *model;
    uint64_t seed;
    bool is_exhaustive;
    int64_t done;
    int32_t *order; /* room for the items */
} shuffler;

/* Writes the basis, columns x items, in its next order. The first is the unpermuted. */
void next_shuffle(shuffler *state, double *basis);

#endif
