/* The options that `poisson` and `fft` share. */
#ifndef BENCH_GRID_OPTIONS_H
#define BENCH_GRID_OPTIONS_H

#include "benchmark.h"

#include <sluice/array.h>

typedef enum { PEER_CUPY, PEER_SCIPY, PEER_COUNT } peer_library;

extern const char *const peer_names[PEER_COUNT];
extern const char *const precision_names[SLUICE_F64 + 1];

typedef struct {
    benchmark_options common;
    int least_axes; /* set before parsing */
    int64_t axes;   /* of a size that is one number */
    const char *sizes;
    unsigned types, memories, peers; /* a bit for each choice */
    bool huge_pages, no_ceiling;
} grid_options;

/* An argp child whose input is a grid_options. */
extern const struct argp grid_argp;

typedef struct {
    sluice_extent grids[2 * MAX_LIST_ITEMS];
    int count;
} grid_list;

/* Each size in each precision. */
sluice_status grid_options_expand(const grid_options *options, bool has_card, grid_list *list);

#endif
