/* A kind of problem that spreads over ranks: how it grows, what it moves, and how it is timed. */
#ifndef BENCH_SCALING_KIND_H
#define BENCH_SCALING_KIND_H

#include "pdgemm/blacs.h"

#include <jansson.h>

/* m, n and k; voxels and frames; or a grid's edges from the slowest. */
typedef struct {
    int rank;
    int64_t edges[3];
} problem_size;

/* In one call. The first three are over all ranks, and can be compared with what is counted. */
typedef struct {
    double sent, up, down;
    double received, messages; /* by one rank */
    bool overlaps;             /* the network, both ways of the link, and the arithmetic */
} traffic;

typedef struct {
    problem_size size;
    sluice_ranks *ranks;
    sluice_context *context;  /* NULL if `blacs` is given, which has its own */
    const blacs_calls *blacs; /* with a grid of the ranks open */
    int repeat;
} trial;

typedef struct {
    const char *name, *what, *unit;
    problem_size with_card, without_card;
    bool uses_blacs;
    /* To `count` times the work. */
    problem_size (*grow)(problem_size size, int count);
    double (*work)(problem_size size);
    /* Of the operands and results on one rank. */
    double (*bytes)(problem_size size, int count);
    traffic (*traffic)(problem_size size, int count);
    /* Collective. Warms up, then times and verifies calls, and sets what tally_merge() does. */
    sluice_status (*measure)(const trial *run, json_t *row);
} scaled_kind;

extern const scaled_kind scaled_gemm, scaled_correlate, scaled_poisson;

/* Multiplies the edges by three factors of `count` that are as even as can be, the largest first.
 */
static inline problem_size grow_evenly(problem_size size, int count) {
    int last = 1;
    for (int divisor = 2; divisor * divisor * divisor <= count; divisor++)
        if (count % divisor == 0)
            last = divisor;
    cyclic_layout others = cyclic_squarest(count / last, 1);
    size.edges[0] *= others.grid[1];
    size.edges[1] *= others.grid[0];
    size.edges[2] *= last;
    return size;
}

static inline double product_of_edges(problem_size size) {
    return (double)size.edges[0] * (double)size.edges[1] * (double)size.edges[2];
}

#endif
