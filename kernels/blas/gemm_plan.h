#ifndef SLUICE_GEMM_PLAN_H
#define SLUICE_GEMM_PLAN_H

#include "gemm_order.h"

/* A checked product with its transposes applied. It is not empty; its depth is 0 if it only scales.
 */
typedef struct {
    sluice_context *context;
    sluice_type type;
    int64_t shape[3];        /* by ROWS, COLUMNS and DEPTH */
    sluice_array *factor[2]; /* op(A) and op(B), which go with ROWS and COLUMNS */
    sluice_array *c, *c_in;
    double alpha, beta;
} gemm_problem;

sluice_status gemm_choose_plan(const gemm_problem *problem, sluice_gemm_plan *plan);

#endif
