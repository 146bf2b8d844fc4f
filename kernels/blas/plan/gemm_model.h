/* Predicts the time of a tiled product as a pipeline of uploads, kernels and downloads. */
#ifndef SLUICE_GEMM_MODEL_H
#define SLUICE_GEMM_MODEL_H

#include "gemm_order.h"

#include <sluice/estimate.h>

typedef struct {
    int64_t bytes; /* with its residues, if it has any */
    double fetch_seconds, conversion_seconds;
} panel_estimate;

typedef struct {
    int64_t shape[3], size[3]; /* of the product and of a tile, by ROWS, COLUMNS and DEPTH */
    panel_estimate panels[2];  /* of A and B, which go with ROWS and COLUMNS */
    sluice_tile_estimate block;
    double task_seconds;
    double refused_seconds; /* of a task that the guard turns away from INT8 units */
    int64_t workspace_bytes, room;
    int devices;
    bool is_triangle;
    int terms; /* products that each block sums */
} tiling;

typedef struct {
    double seconds; /* INFINITY if it does not fit */
    double compute_seconds;
    sluice_block_order order;
} prediction;

int64_t tiling_least_room(const tiling *tiles);

/* For the best order. A tiling that cannot beat `bound` may be given any time above that. */
prediction tiling_predict(const tiling *tiles, double bound);

#endif
