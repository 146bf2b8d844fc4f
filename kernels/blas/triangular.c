/* TRMM and TRSM, as if the triangle were on the left. Strips of columns are independent. In each, a
 * tile stays on a device while the tiles that it depends on pass. */
#include "plan/sweep_plan.h"

/* The rows that lie `step` tiles from the triangle's narrow end. */
static span rows_at(const work *job, int64_t size, int64_t step) {
    int64_t order = job->c.shape[ROWS];
    return span_at(size * (job->lower ? step : divide_up(order, size) - 1 - step), size, order);
}

static void submit_diagonal(const blas_run *run, const work *strip, span rows,
                            sluice_scalar alpha) {
    work diagonal = *strip;
    diagonal.alpha = alpha;
    diagonal.a = part(strip->a, rows, rows);
    diagonal.c = rows_of(strip->c, rows);
    submit(run, diagonal);
}

static void submit_tile(const blas_run *run, const work *strip, int64_t size, int64_t step) {
    span rows = rows_at(strip, size, step);
    bool solves = strip->routine == SLUICE_TRSM;
    if (!solves)
        submit_diagonal(run, strip, rows, strip->alpha);
    for (int64_t earlier = 0, tiles; earlier < step; earlier += tiles) {
        tiles = tiles_at_once(run, earlier, step);
        span first = rows_at(strip, size, earlier);
        span last = rows_at(strip, size, earlier + tiles - 1);
        span depth = {least(first.lo, last.lo), most(first.hi, last.hi)};
        submit(run, work_gemm(solves ? minus_one : strip->alpha, part(strip->a, rows, depth),
                              rows_of(strip->c, depth), solves && earlier == 0 ? strip->alpha : one,
                              rows_of(strip->c, rows)));
    }
    if (solves)
        submit_diagonal(run, strip, rows, step == 0 ? strip->alpha : one);
}

/* A solve needs the new values of the earlier tiles, and a product their old ones. */
static void submit_strip(const blas_run *run, const work *strip, int64_t size, bool is_last) {
    bool solves = strip->routine == SLUICE_TRSM;
    int64_t steps = divide_up(strip->c.shape[ROWS], size);
    for (int64_t done = 0; done < steps && begin_group(run); done++) {
        int64_t step = solves ? done : steps - 1 - done;
        span rows = rows_at(strip, size, step);
        submit_tile(run, strip, size, step);
        (solves ? send_home : let_go)(run, rows_of(strip->c, rows));
        if (is_last)
            let_go(run, rows_of(strip->a, rows));
    }
    let_go(run, strip->c);
}

sluice_status triangular_run(blas_run *run, work job) {
    if (job.right)
        job = work_transposed(job);
    sweep_tiles tiles;
    SLUICE_TRY(sweep_choose_tiles(run, &job, &tiles));
    int64_t width = job.c.shape[COLUMNS];
    for (int64_t left = 0; left < width && run->sequence; left += tiles.columns) {
        work strip = job;
        strip.c = columns_of(job.c, span_at(left, tiles.columns, width));
        submit_strip(run, &strip, tiles.rows, left + tiles.columns >= width);
    }
    return SLUICE_OK;
}
