/* The algorithms that only move elements, a tile at a time. */
#include "plan/sweep_plan.h"

sluice_status rearrange_run(blas_run *run, work job) {
    sweep_tiles tiles;
    SLUICE_TRY(sweep_choose_tiles(run, &job, &tiles));
    int64_t m = job.c.shape[ROWS];
    int64_t n = job.c.shape[COLUMNS];
    for (int64_t left = 0; left < n && run->sequence; left += tiles.columns) {
        for (int64_t top = 0; top < m && begin_group(run); top += tiles.rows) {
            span rows = span_at(top, tiles.rows, m);
            span columns = span_at(left, tiles.columns, n);
            work tile = job;
            tile.c = part(job.c, rows, columns);
            if (job.routine == COPY)
                tile.a =
                    part(job.a, job.backwards ? (span){m - rows.hi, m - rows.lo} : rows, columns);
            submit(run, tile);
            let_go(run, tile.c);
            if (job.routine == COPY)
                let_go(run, tile.a);
        }
    }
    return SLUICE_OK;
}
