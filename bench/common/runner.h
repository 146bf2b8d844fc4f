/* One timed call of any routine, by Sluice or by a library that it is compared with. */
#ifndef BENCH_RUNNER_H
#define BENCH_RUNNER_H

#include <element_types.h>
#include <sluice/blas.h>

/* Alpha and beta are 1. */
typedef sluice_status runner(void *self, const sluice_blas_call *call, double *seconds);

/* `self` is the context. */
runner run_by_sluice;

/* Column-major, on the threads that OpenBLAS is set to. */
runner run_by_openblas;

static inline bool is_solver(sluice_routine routine) {
    return routine >= SLUICE_POTRF;
}

/* 1 in the precision of `type`, to be read as a real or a complex number. */
const void *one_of(sluice_type type);

/* Fails unless LAPACK's `info` is 0. */
sluice_status require_no_info(int info);

#endif
