#include "verify.h"

#include "bodies.h"

#include <sluice/monitor.h>

enum { FIRST, SECOND, VERDICTS };
enum { STREAMS_AFTER_VERDICT = 8 };

/* The part of a device's room that a check's panels may fill, so that a second try finds them. */
static const double room_share = 0.4;

/* Their addresses name the memos of a tile, for each axis that its lines may lie along. */
static const char sketch_kinds[2];

/* Of a task that as a rule does nothing. */
static const sluice_cost next_to_nothing = {.bytes = 1024};

bool verify_applies(sluice_context *context, const work *job) {
    return sluice_context_settings(context)->verify && job->routine == SLUICE_GEMM &&
           depth_of(job) > 0;
}

int64_t verify_panel_bytes(sluice_type type, int64_t lines, int64_t depth) {
    return sketch_bytes(type, lines, depth);
}

static int64_t both_sketches(sluice_type type, const int64_t *shape, int64_t depth) {
    return sketch_bytes(type, shape[ROWS], depth) + sketch_bytes(type, shape[COLUMNS], depth);
}

int64_t verify_block_bytes(sluice_type type, const int64_t *size) {
    return staging_bytes(type, size[ROWS], size[COLUMNS]) + both_sketches(type, size, size[DEPTH]) +
           staging_bytes(SLUICE_F64, expectation_words(type, size), 1) + KIB;
}

static int64_t panels_that_stay(const blas_run *run, const work *job, int device) {
    const sluice_gemm_plan *plan = &run->product;
    int64_t depth = plan->panel_depth;
    int64_t bytes =
        matrix_estimate(corner_of(job->a, plan->block_rows, depth), device).bytes +
        matrix_estimate(corner_of(job->b, depth, plan->block_columns), device).bytes +
        both_sketches(job->type, (int64_t[]){plan->block_rows, plan->block_columns}, depth);
    if (run->int8.is_open)
        bytes += int8_panel_bytes(plan->block_rows + plan->block_columns, depth);
    double room = (double)sluice_device_describe(run->context, device).tile_room;
    return most(1, (int64_t)(room_share * room) / bytes);
}

/* The product's lines lie as those of c do. */
static matrix product_like(sluice_array *scratch, matrix c) {
    matrix whole = matrix_of(scratch);
    return corner_of(c.by_columns ? transposed(whole) : whole, c.shape[ROWS], c.shape[COLUMNS]);
}

sluice_status verify_open(blas_run *run, const work *job) {
    const sluice_gemm_plan *plan = &run->product;
    verify_stage *stage = &run->verify;
    int64_t all_panels = divide_up(depth_of(job), plan->panel_depth);
    int64_t panels = all_panels;
    for (int device = 0; device < SLUICE_MAX_DEVICES; device++)
        if (plan->devices >> device & 1U)
            panels = least(panels, panels_that_stay(run, job, device));
    stage->checked_depth = evened(all_panels, panels) * plan->panel_depth;

    const int64_t shape[] = {plan->block_rows, plan->block_columns};
    bool by_columns = job->c.by_columns;
    const sluice_extent product = {job->type, 2, {shape[by_columns], shape[!by_columns]}};
    const sluice_extent expected = {SLUICE_F64, 1, {expectation_words(job->type, shape)}};
    SLUICE_TRY(sluice_sequence_scratch(run->sequence, &product, &stage->product));
    SLUICE_TRY(sluice_sequence_scratch(run->sequence, &expected, &stage->expected));
    return sluice_sequence_scratch(run->sequence, &(sluice_extent){SLUICE_I64, 1, {VERDICTS}},
                                   &stage->verdicts);
}

static sluice_operand whole(matrix x, sluice_access access) {
    return (sluice_operand){
        .array = x.array, .box = matrix_box(x), .access = access, .dense = x.dense};
}

static sluice_operand expectation_of(const blas_run *run, const work *job, sluice_access access) {
    return (sluice_operand){.array = run->verify.expected,
                            .box = {.hi = {expectation_words(job->type, job->c.shape)}},
                            .access = access};
}

/* They are read on the host. */
static sluice_operand verdicts(const blas_run *run, int from, int to, sluice_access access) {
    return (sluice_operand){.array = run->verify.verdicts,
                            .box = {.lo = {from}, .hi = {to}},
                            .access = access,
                            .on_host = access == SLUICE_READ};
}

static void submit_check(const blas_run *run, const check_arguments *check, sluice_task task) {
    task.arguments = check;
    task.argument_bytes = sizeof *check;
    sluice_submit(run->sequence, &task);
}

/* One pair of panels' share of the product. */
static work panel_product(const check_arguments *check, span depth) {
    const work *job = &check->job;
    return work_gemm(job->alpha, columns_of(job->a, depth), rows_of(job->b, depth),
                     depth.lo > 0 ? one : zero, check->product);
}

static void submit_expect(const blas_run *run, const work *tile, bool is_first) {
    sluice_operand operands[EXPECT_OPERANDS] = {
        expectation_of(run, tile, is_first ? SLUICE_WRITE : SLUICE_READ_WRITE)};
    int64_t depth = depth_of(tile);
    for (int side = ROWS; side <= COLUMNS; side++) {
        const matrix *x = operand_of(tile, OPERAND_A + side);
        operands[OPERAND_A + side] = whole(*x, SLUICE_READ);
        sluice_operand *memo = &operands[EXPECT_MEMOS + side];
        *memo = whole(*x, SLUICE_MEMO);
        memo->memo_kind = &sketch_kinds[x->row_axis ^ side];
        memo->memo_bytes = sketch_bytes(tile->type, x->shape[side], depth);
    }
    int64_t sketches = both_sketches(tile->type, tile->c.shape, depth);
    submit_check(run, &(check_arguments){.job = *tile, .is_first = is_first},
                 (sluice_task){.operation = &verify_expect_operation,
                               .operands = operands,
                               .operand_count = EXPECT_OPERANDS,
                               .cost = {.bytes = (double)sketches,
                                        .cpu_workspace = sketches,
                                        .cuda_workspace = sketches}});
}

static sluice_cost pass_over(matrix x) {
    return (sluice_cost){.bytes = matrix_area(x) * (double)sluice_type_size(matrix_type(x))};
}

static void submit_judge(const blas_run *run, const check_arguments *check, int verdict) {
    const sluice_operand operands[] = {whole(check->product, SLUICE_READ),
                                       expectation_of(run, &check->job, SLUICE_READ),
                                       verdicts(run, verdict, verdict + 1, SLUICE_WRITE),
                                       verdicts(run, FIRST, SECOND, SLUICE_READ)};
    bool again = verdict == SECOND;
    submit_check(
        run, check,
        (sluice_task){.operation = again ? &verify_rejudge_operation : &verify_judge_operation,
                      .operands = operands,
                      .operand_count = JUDGE_FIRST_VERDICT + again,
                      .cost = again ? next_to_nothing : pass_over(check->product)});
}

/* What follows a verdict holds up the block's download, so it should not queue behind the next
 * blocks' products. It may take spare streams if it needs no workspace, which each would have. In
 * single precision a second try keeps that, so as to round as the first did. */
static bool may_overtake(const work *tile) {
    return !is_single(tile->type) && !tile_stages(*tile);
}

/* A spare stream's cuBLAS takes memory outside the budget, which a crowded card may lack. */
static bool affords_spare_streams(const blas_run *run) {
    for (int device = 1; device < SLUICE_MAX_DEVICES; device++)
        if (run->product.devices >> device & 1U &&
            sluice_device_describe(run->context, device).budget < 512 * MIB)
            return false;
    return true;
}

static void submit_redo(const blas_run *run, work tile, bool overtakes) {
    const tile_arguments arguments = tile_arguments_of(tile);
    sluice_operand operands[REDO_VERDICT + 1];
    tile_operands(&arguments.job, operands);
    operands[OPERAND_C] = whole(tile.c, SLUICE_READ_WRITE);
    operands[REDO_VERDICT] = verdicts(run, FIRST, SECOND, SLUICE_READ);
    sluice_cost cost = tile_cost(tile);
    cost.flops = 0;
    cost.cuda_workspace = overtakes ? 0 : cost.cuda_workspace;
    cost.bytes = next_to_nothing.bytes;
    sluice_submit(run->sequence, &(sluice_task){.operation = &verify_redo_operation,
                                                .operands = operands,
                                                .operand_count = REDO_VERDICT + 1,
                                                .arguments = &arguments,
                                                .argument_bytes = sizeof arguments,
                                                .cost = cost});
}

/* It writes c in any case, so that a failure poisons that. */
static void submit_accept(const blas_run *run, const check_arguments *check) {
    bool adds = check->product.array == run->verify.product;
    sluice_operand operands[] = {whole(check->job.c, adds ? SLUICE_ACCUMULATE : SLUICE_READ_WRITE),
                                 verdicts(run, FIRST, VERDICTS, SLUICE_READ),
                                 whole(check->product, SLUICE_READ)};
    operands[ACCEPT_C].beta = check->job.beta;
    operands[ACCEPT_C].in = check->job.addend;
    submit_check(run, check,
                 (sluice_task){.operation = &verify_accept_operation,
                               .operands = operands,
                               .operand_count = ACCEPT_PRODUCT + adds,
                               .cost = adds ? pass_over(check->product) : next_to_nothing});
}

/* A second try needs the old c, so unless beta is 0 the product is made apart. */
static void submit_checked(const blas_run *run, work job) {
    const verify_stage *stage = &run->verify;
    const check_arguments check = {
        .job = job,
        .product = scalar_equals(job.beta, 0) ? job.c : product_like(stage->product, job.c)};
    int64_t length = depth_of(&job);
    int64_t step = run->product.panel_depth;
    bool overtakes = affords_spare_streams(run);
    for (int64_t at = 0; at < length; at += step) {
        const work tile = panel_product(&check, span_at(at, step, length));
        overtakes &= may_overtake(&tile);
        submit(run, tile);
        submit_expect(run, &tile, at == 0);
    }
    submit_judge(run, &check, FIRST);
    int usual = sluice_sequence_use_streams(run->sequence, STREAMS_AFTER_VERDICT);
    if (!overtakes)
        sluice_sequence_use_streams(run->sequence, usual);
    for (int64_t at = 0; at < length; at += step)
        submit_redo(run, panel_product(&check, span_at(at, step, length)), overtakes);
    submit_judge(run, &check, SECOND);
    submit_accept(run, &check);
    sluice_sequence_use_streams(run->sequence, usual);
    /* So the next check gets memory of its own, and need not wait for this one. */
    sluice_discard(run->sequence, stage->product, NULL);
    sluice_discard(run->sequence, stage->expected, NULL);
    sluice_discard(run->sequence, stage->verdicts, NULL);
}

void verify_submit_block(const blas_run *run, const work *job, const span *block) {
    work some = *job;
    some.c = part(job->c, block[ROWS], block[COLUMNS]);
    for (int64_t at = 0; at < depth_of(job); at += run->verify.checked_depth) {
        span depth = span_at(at, run->verify.checked_depth, depth_of(job));
        some.a = part(job->a, block[ROWS], depth);
        some.b = part(job->b, depth, block[COLUMNS]);
        submit_checked(run, some);
        some.beta = one;
        some.addend = NULL;
    }
}
