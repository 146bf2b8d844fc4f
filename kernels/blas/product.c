/* GEMM, and the routines that are GEMM away from a diagonal: each block of C stays on a device
 * while panels of A and B pass. A symmetric operand is on the left, and a triangle is the lower
 * one. */
#include "plan/gemm_plan.h"
#include "verify/verify.h"

/* On INT8 units, a new line's panels take longer to arrive than its first blocks to compute. */
static const double line_upload_seconds = 0.4;

static void submit_symmetric(const blas_run *run, const work *job, work task, span rows,
                             span depth) {
    if (depth.lo != rows.lo)
        task.routine = SLUICE_GEMM;
    if (depth.lo > rows.lo)
        task.a = mirrored(job->routine, part(job->a, depth, rows));
    submit(run, task);
}

static void submit_rank_update(const blas_run *run, const work *job, work task, const span *block,
                               span depth) {
    matrix own[] = {part(job->a, block[ROWS], depth), part(job->b, block[ROWS], depth)};
    bool has_two = job->b.array != NULL;
    if (block[ROWS].lo == block[COLUMNS].lo) {
        task.b = own[1];
        submit(run, task);
        return;
    }
    task.routine = SLUICE_GEMM;
    for (int term = 0; term <= has_two; term++) {
        task.a = own[term];
        task.b = mirrored(job->routine,
                          part(has_two && term == 0 ? job->b : job->a, block[COLUMNS], depth));
        submit(run, task);
        task.beta = one;
        task.alpha.im *= is_hermitian(job->routine) ? -1 : 1;
    }
}

static void submit_panels(const blas_run *run, const work *job, const span *block) {
    int64_t length = depth_of(job);
    span depth = {0, 0};
    do {
        depth = span_at(depth.hi, run->product.panel_depth, length);
        work task = *job;
        task.c = part(job->c, block[ROWS], block[COLUMNS]);
        task.a = part(job->a, block[ROWS], depth);
        task.b = part(job->b, depth, block[COLUMNS]);
        if (depth.lo > 0) {
            task.beta = one;
            task.addend = NULL;
        }
        if (is_rank_update(job->routine))
            submit_rank_update(run, job, task, block, depth);
        else if (is_symmetric_product(job->routine))
            submit_symmetric(run, job, task, block[ROWS], depth);
        else
            submit(run, task);
    } while (depth.hi < length);
}

static void submit_block(const blas_run *run, const work *job, const span *block,
                         uint32_t devices) {
    if (block[COLUMNS].lo == block[COLUMNS].hi)
        return;
    sluice_group_begin(run->sequence, devices);
    if (verify_applies(run->context, job))
        verify_submit_block(run, job, block);
    else
        submit_panels(run, job, block);
    let_go(run, part(job->c, block[ROWS], block[COLUMNS]));
}

/* Of the factor that goes with `axis`. The panels of a symmetric one serve other lines too. */
static void let_line_go(const blas_run *run, const work *job, int axis, span line) {
    if (axis == ROWS && job->routine == SLUICE_GEMM)
        let_go(run, rows_of(job->a, line));
    else if (axis == COLUMNS && !is_rank_update(job->routine))
        let_go(run, columns_of(job->b, line));
}

/* Panels are evicted once their line of blocks is done. Strips of whole lines run to and fro, so
 * that the panels fetched last are used first. A triangle's rows start at the diagonal, which needs
 * no other row's panels. */
static void submit_strip(const blas_run *run, const work *job, const strips *walk) {
    const sluice_gemm_plan *plan = &run->product;
    int own = walk->axis;
    int across = !own;
    bool backwards =
        walk->is_triangle || (plan->order != SLUICE_BY_SHELLS && walk->begun[own] % 2 == 0);
    span block[2];
    block[own] =
        span_at((walk->begun[own] - 1) * walk->size[own], walk->size[own], job->c.shape[own]);
    for (int64_t i = 0; i < walk->length; i++) {
        block[across] = span_at((backwards ? walk->length - 1 - i : i) * walk->size[across],
                                walk->size[across], job->c.shape[across]);
        span columns = block[COLUMNS];
        int64_t split = columns.hi - (int64_t)(plan->cpu_share * (double)(columns.hi - columns.lo));
        submit_block(run, job, (span[]){block[ROWS], {split, columns.hi}}, plan->devices);
        submit_block(run, job, (span[]){block[ROWS], {columns.lo, split}},
                     plan->cpu_share > 0 ? plan->devices & ~1U : plan->devices);
        if (walk->begun[own] == walk->count[own])
            let_line_go(run, job, across, block[across]);
    }
    if (walk->length == walk->count[across])
        let_line_go(run, job, own, block[own]);
}

static work in_standard_form(work job) {
    if (is_symmetric_product(job.routine) ? job.right : is_rank_update(job.routine) && !job.lower)
        job = work_transposed(job);
    if (is_symmetric_product(job.routine) && !job.lower)
        job = work_mirrored(job);
    /* A lone line lies both ways, and one of them may spare a conjugating copy. */
    if (job.routine == SLUICE_GEMM && job.c.shape[job.c.by_columns ? COLUMNS : ROWS] == 1 &&
        tile_stages(job))
        job.c.by_columns = !job.c.by_columns;
    return job;
}

sluice_status product_run(blas_run *run, work job) {
    job = in_standard_form(job);
    SLUICE_TRY(gemm_choose_plan(run, &job));
    const sluice_gemm_plan *plan = &run->product;
    if (run->sequence && run->int8.is_open && !run->is_async)
        sluice_sequence_look_ahead(run->sequence, line_upload_seconds);
    if (run->sequence && verify_applies(run->context, &job))
        SLUICE_TRY(verify_open(run, &job));
    strips walk =
        strips_of(plan->order, job.c.shape, (int64_t[]){plan->block_rows, plan->block_columns},
                  is_rank_update(job.routine));
    while (run->sequence && begin_group(run) && strips_next(&walk))
        submit_strip(run, &job, &walk);
    return SLUICE_OK;
}
