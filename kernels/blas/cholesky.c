/* Cholesky, as if the lower triangle were stored. It looks left: a tile stays on a device until it
 * is final, so it goes home once, and out of core one row of tiles is all that has to stay. */
#include "plan/sweep_plan.h"

static void submit_tile(const blas_run *run, const work *job, int64_t size, span rows,
                        span columns) {
    matrix tile = part(job->c, rows, columns);
    bool is_diagonal = rows.lo == columns.lo;
    for (span depth = {0, 0}; depth.hi < columns.lo;) {
        int64_t tiles = is_diagonal ? 1 : tiles_at_once(run, depth.hi / size, columns.lo / size);
        depth = (span){depth.hi, depth.hi + tiles * size};
        work update = work_gemm(minus_one, part(job->c, rows, depth),
                                adjoint(part(job->c, columns, depth)), one, tile);
        if (is_diagonal) {
            update.routine = is_complex(job->type) ? SLUICE_HERK : SLUICE_SYRK;
            update.lower = true;
            update.b = (matrix){0};
        }
        submit(run, update);
    }
    work last = *job;
    if (!is_diagonal)
        last = (work){.routine = SLUICE_TRSM,
                      .type = job->type,
                      .right = true,
                      .alpha = one,
                      .a = adjoint(part(job->c, columns, columns))};
    last.c = tile;
    submit(run, last);
    send_home(run, tile);
}

sluice_status cholesky_run(blas_run *run, work job) {
    if (!job.lower)
        job = work_transposed(job);
    sweep_tiles tiles;
    SLUICE_TRY(sweep_choose_tiles(run, &job, &tiles));
    int64_t order = job.c.shape[ROWS];
    int64_t size = tiles.rows;
    for (int64_t left = 0; left < order && run->sequence; left += size) {
        span columns = span_at(left, size, order);
        for (int64_t top = left; top < order && begin_group(run); top += size)
            submit_tile(run, &job, size, span_at(top, size, order), columns);
        let_go(run, part(job.c, columns, (span){0, columns.hi}));
    }
    return SLUICE_OK;
}
