/* One call while its algorithm plans and submits it. */
#ifndef SLUICE_BLAS_RUN_H
#define SLUICE_BLAS_RUN_H

#include "int8/int8.h"
#include "tile/task.h"

/* What the checked blocks of one stage share. */
typedef struct {
    int64_t checked_depth;                       /* the most that one check spans: whole panels */
    sluice_array *product, *expected, *verdicts; /* scratch, which each check takes anew */
} verify_stage;

typedef struct {
    sluice_context *context;
    sluice_sequence *sequence; /* NULL to plan and no more */
    bool is_async;             /* then it goes to the cards if it fits there, to be used again */
    bool is_last_stage;        /* of a blocking call: nothing is kept for later */

    /* The latest plan's. */
    bool keeps_tiles;
    uint32_t devices;
    sluice_gemm_plan product;
    int8_stage int8;
    verify_stage verify;
    int64_t longest_run; /* of a sweep's tiles in one product: a power of two */

    /* Of all stages so far. */
    sluice_blas_forecast forecast;
    int64_t lacking_room; /* the most that a refused one needs */
} blas_run;

/* Submissions need no checking one by one: a failure stays with the sequence. */
static inline void submit(const blas_run *run, work job) {
    if (!int8_try_submit(run->sequence, &run->int8, job))
        tile_submit(run->sequence, job);
}

/* How many of a sweep's tiles, from number `first` on and before `end`, one product should span.
 * Runs are aligned, so that their residues serve again. */
static inline int64_t tiles_at_once(const blas_run *run, int64_t first, int64_t end) {
    int64_t count = run->longest_run;
    while (first % count != 0 || (count > 1 && first + count > end))
        count /= 2;
    return count;
}

/* Starts a group, whose tasks go to one of the plan's devices. Gives whether all is well so far. */
static inline bool begin_group(const blas_run *run) {
    sluice_group_begin(run->sequence, run->devices);
    return sluice_sequence_report(run->sequence, SLUICE_OK) == SLUICE_OK;
}

/* Says that `x` has its final values. */
static inline void send_home(const blas_run *run, matrix x) {
    sluice_box box = matrix_box(x);
    if (!run->keeps_tiles)
        sluice_flush(run->sequence, x.array, &box);
}

/* Says that the call is done with `x`. */
static inline void let_go(const blas_run *run, matrix x) {
    sluice_box box = matrix_box(x);
    if (!run->keeps_tiles && x.array)
        sluice_evict(run->sequence, x.array, &box);
}

/* The algorithms. They take work that is checked and whose `c` is not empty, and fail only if no
 * device can take it, before they have submitted anything. */
sluice_status product_run(blas_run *run, work job); /* GEMM to HER2K */
sluice_status triangular_run(blas_run *run, work job);
sluice_status cholesky_run(blas_run *run, work job);
sluice_status lu_run(blas_run *run, work job);
sluice_status rearrange_run(blas_run *run, work job); /* COPY and SWAP_ROWS */

#endif
