#ifndef SLUICE_GEMM_PLAN_H
#define SLUICE_GEMM_PLAN_H

#include "../run.h"
#include "gemm_order.h"

/* Sets the run's `product`. A symmetric operand and a triangle of C are cut into squares. */
sluice_status gemm_choose_plan(blas_run *run, const work *job);

#endif
