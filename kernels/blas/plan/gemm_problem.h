/* What the tiles of a product would cost on a crew, in the model's terms. */
#ifndef SLUICE_GEMM_PROBLEM_H
#define SLUICE_GEMM_PROBLEM_H

#include "gemm_model.h"

#include <crew.h>

/* The work as the plain product that it is away from the diagonal. */
typedef struct {
    sluice_context *context;
    const work *job;
    int64_t shape[3]; /* by ROWS, COLUMNS and DEPTH */
    matrix factor[2]; /* which go with ROWS and COLUMNS */
    int tied_axis;    /* whose tiles have the size of those along ROWS */
    bool stages;
    bool in_int8;
    bool is_verified;
} gemm_problem;

gemm_problem problem_of(sluice_context *context, const work *job);

panel_estimate estimate_panel(const gemm_problem *problem, const crew *members, int axis,
                              int64_t size, int64_t depth);
sluice_tile_estimate estimate_block(const gemm_problem *problem, const crew *members,
                                    const int64_t *size);

/* Completes a tiling that has its sizes and its tiles' estimates. */
void cost_tasks(const gemm_problem *problem, const crew *members, tiling *tiles);

tiling tiling_of(const gemm_problem *problem, const crew *members, const int64_t *size);

#endif
