#include "int8.h"

#include "../tile/task.h"
#include "bodies.h"
#include "dots.h"
#include "guard.h"
#include "layout.h"

/* For a smaller result, cuBLAS may split the depth among multiprocessors, and so lose less. */
static const double least_unsplit_area = 1 << 24;

/* The guard's short kernels, and the host's look at what they found. */
static const double guard_latency_seconds = 1e-4;

/* Of a native block's time: the most that one on INT8 units may take, and the most for the guard,
 * which data that it turns away will lose. */
static const double most_time_share = 0.85;
static const double most_guard_share = 0.03;
static const double most_share_with_survey = 0.05;

/* Their addresses name the memos of a tile, for each axis that its lines may lie along. */
static const char survey_kinds[2], residue_kinds[2];

/* A thinner result gets kernels that sum in trees, and lose less still. */
bool int8_is_open_to(sluice_context *context, const work *job) {
    return sluice_context_settings(context)->math != SLUICE_MATH_NATIVE &&
           job->type == SLUICE_F64 && job->routine < COPY &&
           least(job->c.shape[ROWS], job->c.shape[COLUMNS]) >= LINE_GROUP;
}

bool int8_is_demanded(sluice_context *context) {
    return sluice_context_settings(context)->math == SLUICE_MATH_INT8;
}

sluice_status int8_open(int8_stage *stage, sluice_sequence *sequence, bool on_cuda) {
    if (on_cuda)
        SLUICE_TRY(card_residue_dots_load());
    const int64_t *shape = stage->result_shape;
    const sluice_extent extent = {SLUICE_F64, 1, {EVIDENCE_WORDS + shape[ROWS] + shape[COLUMNS]}};
    if (sequence)
        SLUICE_TRY(sluice_sequence_scratch(sequence, &extent, &stage->findings));
    stage->is_open = true;
    return SLUICE_OK;
}

static sluice_cost trial_cost(const int64_t *shape) {
    return (sluice_cost){.bytes = 2.0 * TRIAL_PAIRS * sizeof(double) * (double)shape[DEPTH],
                         .memo_workspace = trial_workspace(shape)};
}

/* With the fewest moduli, as most data need. Writing the sums hides behind the arithmetic. */
static sluice_cost product_cost(const int64_t *shape) {
    sluice_cost cost = gemm_cost(SLUICE_F64, shape[ROWS], shape[COLUMNS], shape[DEPTH]);
    cost.int8_ops = FEWEST_MODULI * cost.flops;
    cost.bytes = (double)shape[ROWS] * (double)shape[COLUMNS] *
                 (1.5 * FEWEST_MODULI * sizeof(int32_t) + 2 * sizeof(double));
    cost.memo_workspace = round_up(sums_bytes(shape), 256);
    return cost;
}

int8_block_estimate int8_estimate_block(sluice_context *context, int device, const int64_t *shape) {
    const sluice_cost guard = trial_cost(shape);
    const sluice_cost product = product_cost(shape);
    return (int8_block_estimate){
        .seconds = guard_latency_seconds +
                   sluice_estimate_task(context, device, &int8_product_operation, &product),
        .guard_seconds = guard_latency_seconds,
        .workspace_bytes =
            most(guard.memo_workspace, product.cuda_workspace + product.memo_workspace) +
            (int64_t)sizeof(double) * (EVIDENCE_WORDS + shape[ROWS] + shape[COLUMNS]) + 2 * KIB};
}

int64_t int8_panel_bytes(int64_t lines, int64_t depth) {
    return residue_bytes(lines, depth) + survey_bytes(lines, depth);
}

static double pass_seconds(sluice_context *context, int device, int64_t lines, int64_t depth,
                           double bytes_each) {
    static const sluice_operation pass_over_memory = {.name = "int8 conversion"};
    const sluice_cost cost = {.bytes = (double)lines * (double)depth * bytes_each};
    return sluice_estimate_task(context, device, &pass_over_memory, &cost);
}

double int8_panel_seconds(sluice_context *context, int device, int64_t lines, int64_t depth) {
    return pass_seconds(context, device, lines, depth, 2 * sizeof(double) + FEWEST_MODULI);
}

static double native_seconds(sluice_context *context, int device, const int64_t *shape) {
    const sluice_cost cost = gemm_cost(SLUICE_F64, shape[ROWS], shape[COLUMNS], shape[DEPTH]);
    return sluice_estimate_task(context, device, tile_operation(SLUICE_GEMM, SLUICE_F64), &cost);
}

bool int8_takes(sluice_context *context, int device, const int64_t *shape) {
    if (shape[DEPTH] < FEWEST_TERMS || shape[DEPTH] > DEEPEST_PANEL)
        return false;
    if (int8_is_demanded(context))
        return true;
    double native = native_seconds(context, device, shape);
    return guard_latency_seconds < most_guard_share * native &&
           int8_estimate_block(context, device, shape).seconds +
                   int8_panel_seconds(context, device, least(shape[ROWS], shape[COLUMNS]),
                                      shape[DEPTH]) <
               most_time_share * native;
}

bool int8_is_worth_planning(sluice_context *context, int device, const int64_t *shape) {
    if (!int8_takes(context, device, shape))
        return false;
    double survey =
        pass_seconds(context, device, shape[ROWS] + shape[COLUMNS], shape[DEPTH], sizeof(double));
    return int8_is_demanded(context) ||
           guard_latency_seconds + survey <
               most_share_with_survey * native_seconds(context, device, shape);
}

bool int8_stage_takes(sluice_context *context, const int8_stage *stage, const work *job) {
    const int64_t shape[] = {job->c.shape[ROWS], job->c.shape[COLUMNS], depth_of(job)};
    if (!int8_takes(context, stage->device, shape))
        return false;
    int64_t bytes = int8_estimate_block(context, stage->device, shape).workspace_bytes +
                    int8_panel_bytes(shape[ROWS], shape[DEPTH]) +
                    int8_panel_bytes(shape[COLUMNS], shape[DEPTH]);
    for (int i = 0; i < OPERAND_COUNT; i++)
        bytes += matrix_estimate(*operand_of(job, i), stage->device).bytes;
    return bytes <= stage->room;
}

static void add_memos(sluice_operand *operands, const work *job, const char *kinds,
                      int64_t (*bytes_for)(int64_t lines, int64_t depth)) {
    for (int side = ROWS; side <= COLUMNS; side++) {
        const matrix *x = operand_of(job, OPERAND_A + side);
        operands[OPERAND_MEMOS + side] =
            (sluice_operand){.array = x->array,
                             .box = matrix_box(*x),
                             .access = SLUICE_MEMO,
                             .memo_kind = &kinds[x->row_axis ^ side],
                             .memo_bytes = bytes_for(x->shape[side], x->shape[!side])};
    }
}

static sluice_operand findings_from(const int8_stage *stage, int64_t from, int64_t to,
                                    sluice_access access) {
    return (sluice_operand){
        .array = stage->findings, .box = {.lo = {from}, .hi = {to}}, .access = access};
}

bool int8_try_submit(sluice_sequence *sequence, const int8_stage *stage, work job) {
    if (!stage->is_open || job.routine != SLUICE_GEMM)
        return false;
    sluice_context *context = sluice_sequence_context(sequence);
    const int64_t *whole = stage->result_shape;
    int8_arguments arguments = {.native = tile_arguments_of(job),
                                .is_demanded = int8_is_demanded(context),
                                .sums_apart = (double)whole[ROWS] * (double)whole[COLUMNS] <
                                              least_unsplit_area};
    job = arguments.native.job;
    if (!int8_stage_takes(context, stage, &job))
        return false;
    const int64_t shape[] = {job.c.shape[ROWS], job.c.shape[COLUMNS], depth_of(&job)};
    arguments.library_workspace = tile_cost(job).cuda_workspace;
    int64_t words = EVIDENCE_WORDS + shape[ROWS] + shape[COLUMNS];

    sluice_operand operands[PRODUCT_OPERANDS];
    sluice_task task = {.operation = &int8_trial_operation,
                        .operands = operands,
                        .operand_count = TRIAL_OPERANDS,
                        .arguments = &arguments,
                        .argument_bytes = sizeof arguments,
                        .cost = trial_cost(shape)};
    tile_operands(&job, operands);
    const sluice_operand result = operands[OPERAND_C];
    operands[OPERAND_FINDINGS] = findings_from(stage, 0, words, SLUICE_WRITE);
    add_memos(operands, &job, survey_kinds, survey_bytes);
    sluice_submit(sequence, &task);

    operands[OPERAND_C] = result;
    add_memos(operands, &job, residue_kinds, residue_bytes);
    operands[OPERAND_EVIDENCE] = findings_from(stage, 0, EVIDENCE_WORDS, SLUICE_READ);
    operands[OPERAND_EVIDENCE].on_host = true;
    operands[OPERAND_NORMS] = findings_from(stage, EVIDENCE_WORDS, words, SLUICE_READ);
    task.operation = &int8_product_operation;
    task.operand_count = PRODUCT_OPERANDS;
    task.cost = product_cost(shape);
    sluice_submit(sequence, &task);
    /* So the next trial gets memory of its own, and need not wait for this product. */
    sluice_discard(sequence, stage->findings, NULL);
    return true;
}
