/* LU with partial pivoting. A tile is a panel of whole columns, since a pivot may come from any
 * row. A slab is as many panels as a card holds: it takes the updates of the slabs before it, and
 * is then factorised looking right. */
#include "plan/sweep_plan.h"

typedef struct {
    const blas_run *run;
    work whole;
    int64_t rows, pivot_count, width; /* of a panel */
} lu;

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare
#define FOR_PANELS(panel, of, columns)                                                             \
    for (span panel = span_at((columns).lo, (of)->width, (columns).hi); (panel).lo < (columns).hi; \
         (panel) = span_at((panel).hi, (of)->width, (columns).hi))
// NOLINTEND(bugprone-macro-parentheses)

/* A matrix wider than it is tall has columns with no pivot. */
static span pivots_of(const lu *job, span columns) {
    return (span){least(columns.lo, job->pivot_count), least(columns.hi, job->pivot_count)};
}

static matrix from_row(const lu *job, int64_t top, span columns) {
    return part(job->whole.c, (span){top, job->rows}, columns);
}

static void submit_swaps(const lu *job, span steps, span panel) {
    span pivots = pivots_of(job, steps);
    if (pivots.lo < pivots.hi)
        submit(job->run, (work){.routine = SWAP_ROWS,
                                .type = job->whole.type,
                                .a = rows_of(job->whole.b, pivots),
                                .c = from_row(job, pivots.lo, panel)});
}

static void submit_update(const lu *job, span rows, span steps, span panel) {
    matrix all = job->whole.c;
    if (rows.lo < rows.hi)
        submit(job->run, work_gemm(minus_one, part(all, rows, steps), part(all, steps, panel), one,
                                   part(all, rows, panel)));
}

/* The panels from `left` on whose update is one product. */
static span deep_run_at(const lu *job, int64_t left, int64_t end) {
    int64_t panels = tiles_at_once(job->run, 0, divide_up(end - left, job->width));
    return span_at(left, panels * job->width, end);
}

/* Eliminates with the finished columns `steps`, whose swaps the panel has had. */
static void submit_elimination(const lu *job, span steps, span panel) {
    span pivots = pivots_of(job, steps);
    for (span deep = {pivots.lo, pivots.lo}; deep.hi < pivots.hi;) {
        deep = deep_run_at(job, deep.hi, pivots.hi);
        FOR_PANELS (step, job, deep) {
            submit(job->run, (work){.routine = SLUICE_TRSM,
                                    .type = job->whole.type,
                                    .lower = true,
                                    .unit = true,
                                    .alpha = one,
                                    .a = part(job->whole.c, step, step),
                                    .c = part(job->whole.c, step, panel)});
            submit_update(job, (span){step.hi, deep.hi}, step, panel);
        }
        submit_update(job, (span){deep.hi, job->rows}, deep, panel);
    }
}

static void swap_in_panels(const lu *job, span steps, span columns) {
    FOR_PANELS (panel, job, columns)
        if (begin_group(job->run))
            submit_swaps(job, steps, panel);
}

static void submit_panel(const lu *job, span panel) {
    work factor = job->whole;
    factor.b = rows_of(job->whole.b, pivots_of(job, panel));
    factor.c = from_row(job, panel.lo, panel);
    if (begin_group(job->run))
        submit(job->run, factor);
}

/* The first steps take several panels at once, to give the card enough work while the rest of the
 * slab arrives. Rows go home from the top, as the pivots pass them. */
static void factorise(const lu *job, span columns, bool sends_home) {
    const int64_t share_of_a_step = 4;
    span step = {columns.lo, columns.lo};
    while (step.hi < least(columns.hi, job->pivot_count)) {
        int64_t panels = most(1, divide_up(columns.hi - step.hi, job->width) / share_of_a_step);
        step = span_at(step.hi, panels * job->width, columns.hi);
        if (panels == 1)
            submit_panel(job, step);
        else
            factorise(job, step, false);
        span right = {step.hi, columns.hi};
        FOR_PANELS (panel, job, right) {
            if (!begin_group(job->run))
                return;
            submit_swaps(job, step, panel);
            submit_elimination(job, step, panel);
        }
        swap_in_panels(job, step, (span){columns.lo, step.lo});
        if (sends_home)
            send_home(job->run, part(job->whole.c, pivots_of(job, step), columns));
    }
}

static void submit_slab(const lu *job, span slab, int64_t slab_width) {
    for (int64_t left = 0; left < least(slab.lo, job->pivot_count); left += slab_width) {
        span earlier = {left, left + slab_width};
        swap_in_panels(job, earlier, slab);
        for (span step = {left, left}; step.hi < earlier.hi;) {
            step = deep_run_at(job, step.hi, earlier.hi);
            FOR_PANELS (panel, job, slab)
                if (begin_group(job->run))
                    submit_elimination(job, step, panel);
            send_home(job->run, part(job->whole.c, pivots_of(job, step), slab));
        }
    }
    factorise(job, slab, true);
    send_home(job->run, columns_of(job->whole.c, slab));
    let_go(job->run, part(job->whole.c, pivots_of(job, (span){0, slab.lo}), slab));
}

/* A slab's rows keep their order while later slabs are updated with it, and then catch up. The last
 * slabs go first, since they may still be on the card. */
static void submit_late_swaps(const lu *job, int64_t slab_width) {
    for (int64_t end = (job->pivot_count - 1) / slab_width * slab_width; end > 0;
         end -= slab_width) {
        span slab = {end - slab_width, end};
        FOR_PANELS (panel, job, slab) {
            swap_in_panels(job, (span){end, job->pivot_count}, panel);
            let_go(job->run, columns_of(job->whole.c, panel));
        }
    }
}

static int64_t slab_width_for(const work *job, sweep_tiles tiles) {
    const double share_of_room = 0.4; /* the rest is for the slab before, or the one after */
    int64_t panels = divide_up(job->c.shape[COLUMNS], tiles.columns);
    int64_t bytes =
        matrix_estimate(corner_of(job->c, tiles.rows, tiles.columns), tiles.device).bytes;
    int64_t staged_panels = tile_stages(*job) ? 2 : 0;
    if ((double)bytes * (double)(panels + staged_panels) > 0.95 * (double)tiles.room && bytes > 0) {
        int64_t held = most(1, (int64_t)(share_of_room * (double)tiles.room) / bytes);
        panels = divide_up(panels, divide_up(panels, held));
    }
    return panels * tiles.columns;
}

sluice_status lu_run(blas_run *run, work job) {
    sweep_tiles tiles;
    SLUICE_TRY(sweep_choose_tiles(run, &job, &tiles));
    if (!run->sequence)
        return SLUICE_OK;
    const lu whole = {run, job, job.c.shape[ROWS], job.b.shape[ROWS], tiles.columns};
    int64_t slab_width = slab_width_for(&job, tiles);
    for (int64_t left = 0; left < job.c.shape[COLUMNS]; left += slab_width)
        submit_slab(&whole, span_at(left, slab_width, job.c.shape[COLUMNS]), slab_width);
    submit_late_swaps(&whole, slab_width);
    return SLUICE_OK;
}
