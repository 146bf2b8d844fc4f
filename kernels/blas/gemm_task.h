/* The task of a tiled product: a block of C takes one panel of A and one of B. */
#ifndef SLUICE_GEMM_TASK_H
#define SLUICE_GEMM_TASK_H

#include <sluice/task.h>

/* The operands are C, A and B, or C alone to scale it. The argument is alpha, a double. */
const sluice_operation *gemm_operation(sluice_type type);

sluice_cost gemm_cost(sluice_type type, int64_t m, int64_t n, int64_t k);

#endif
