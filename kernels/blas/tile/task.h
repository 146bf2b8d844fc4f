/* Work on tiles as a task. */
#ifndef SLUICE_BLAS_TASK_H
#define SLUICE_BLAS_TASK_H

#include "body.h"

sluice_status tile_submit(sluice_sequence *sequence, work job);

/* The parts of that task. The second takes the work in the arguments, and gives the count. */
tile_arguments tile_arguments_of(work job);
int tile_operands(const work *job, sluice_operand *operands);

sluice_cost tile_cost(work job);

/* Whether a library cannot take some operand as it lies, so that it is copied to the workspace. */
bool tile_stages(work job);

/* What the task takes of a device's room. */
int64_t tile_footprint(work job, int device);

/* Of a GEMM that stages nothing. Planners ask this for many sizes. */
sluice_cost gemm_cost(sluice_type type, int64_t m, int64_t n, int64_t k);

#endif
