/* The tiled product on arrays: each block of C stays on a device while panels of A and B pass. */
#include "gemm_plan.h"
#include "gemm_task.h"

static bool is_transposed(sluice_transpose trans) {
    return trans == SLUICE_TRANS || trans == SLUICE_CONJ_TRANS;
}

static sluice_status check_operand(const char *name, const sluice_array *array, sluice_type type) {
    if (!array)
        return sluice_fail(SLUICE_ERROR_INPUT, "%s is NULL", name);
    const sluice_extent *extent = sluice_array_extent(array);
    if (extent->rank != 2)
        return sluice_fail(SLUICE_ERROR_INPUT, "%s has %d axes, and a matrix has 2", name,
                           extent->rank);
    if (extent->type != type || (type != SLUICE_F32 && type != SLUICE_F64))
        return sluice_fail(SLUICE_ERROR_INPUT, "the matrices must be all f32 or all f64");
    return SLUICE_OK;
}

static sluice_status check_shapes(const sluice_product *product, int64_t *shape) {
    const int64_t *a = sluice_array_extent(product->a)->shape;
    const int64_t *b = sluice_array_extent(product->b)->shape;
    bool trans_a = is_transposed(product->trans_a);
    bool trans_b = is_transposed(product->trans_b);
    shape[ROWS] = a[trans_a];
    shape[DEPTH] = a[!trans_a];
    shape[COLUMNS] = b[!trans_b];
    if (b[trans_b] != shape[DEPTH])
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "op(A) is %lld x %lld and op(B) is %lld x %lld: the inner sizes differ",
                           (long long)shape[ROWS], (long long)shape[DEPTH], (long long)b[trans_b],
                           (long long)shape[COLUMNS]);
    const sluice_array *results[] = {product->c, product->c_in};
    for (int i = 0; i < 2 && results[i]; i++) {
        const int64_t *c = sluice_array_extent(results[i])->shape;
        if (c[0] != shape[ROWS] || c[1] != shape[COLUMNS])
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "C is %lld x %lld, and the product is %lld x %lld", (long long)c[0],
                               (long long)c[1], (long long)shape[ROWS], (long long)shape[COLUMNS]);
    }
    return SLUICE_OK;
}

static sluice_status check_product(const sluice_product *product, int64_t *shape) {
    const sluice_transpose flags[] = {product->trans_a, product->trans_b};
    for (int i = 0; i < 2; i++)
        if (flags[i] != 0 && flags[i] != SLUICE_NO_TRANS && !is_transposed(flags[i]))
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "trans_%c is %d, which is not a sluice_transpose", "ab"[i],
                               (int)flags[i]);
    sluice_type type = product->c ? sluice_array_extent(product->c)->type : SLUICE_F64;
    SLUICE_TRY(check_operand("C", product->c, type));
    SLUICE_TRY(check_operand("A", product->a, type));
    SLUICE_TRY(check_operand("B", product->b, type));
    if (product->c_in)
        SLUICE_TRY(check_operand("the C that is added", product->c_in, type));
    SLUICE_TRY(check_shapes(product, shape));
    if (sluice_array_overlaps(product->c, product->a) ||
        sluice_array_overlaps(product->c, product->b))
        return sluice_fail(SLUICE_ERROR_INPUT, "C overlaps A or B");
    if (product->c_in && sluice_array_overlaps(product->c, product->c_in) &&
        !sluice_array_same(product->c, product->c_in))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "C overlaps the C that is added, but is not the same");
    return SLUICE_OK;
}

static void problem_close(gemm_problem *problem) {
    sluice_array_destroy(problem->factor[ROWS]);
    sluice_array_destroy(problem->factor[COLUMNS]);
}

static sluice_status problem_open(sluice_context *context, const sluice_product *product,
                                  gemm_problem *problem) {
    static const int swapped[] = {1, 0};
    *problem = (gemm_problem){.context = context,
                              .c = product->c,
                              .c_in = product->c_in,
                              .alpha = product->alpha,
                              .beta = product->beta};
    SLUICE_TRY(check_product(product, problem->shape));
    problem->type = sluice_array_extent(product->c)->type;
    if (product->alpha == 0 || problem->shape[DEPTH] == 0) { /* A and B are not read */
        problem->shape[DEPTH] = 0;
        problem->alpha = 0;
    }
    SLUICE_TRY(sluice_array_view(product->a, NULL, is_transposed(product->trans_a) ? swapped : NULL,
                                 &problem->factor[ROWS]));
    return sluice_array_view(product->b, NULL, is_transposed(product->trans_b) ? swapped : NULL,
                             &problem->factor[COLUMNS]);
}

static bool has_work(const gemm_problem *problem) {
    bool keeps_c = problem->shape[DEPTH] == 0 && problem->beta == 1 && !problem->c_in;
    return problem->shape[ROWS] > 0 && problem->shape[COLUMNS] > 0 && !keeps_c;
}

/* Of the factor that goes with `axis`, what `block` needs between two depths. */
static sluice_box panel_of(const sluice_box *block, int axis, int64_t from, int64_t to) {
    sluice_box panel = *block;
    panel.lo[!axis] = from;
    panel.hi[!axis] = to;
    return panel;
}

static void submit_block(sluice_sequence *sequence, const gemm_problem *problem,
                         int64_t panel_depth, const sluice_box *block, uint32_t devices) {
    if (block->lo[COLUMNS] == block->hi[COLUMNS])
        return;
    int64_t depth = problem->shape[DEPTH];
    sluice_group_begin(sequence, devices);
    int64_t from = 0;
    do {
        int64_t to = least(from + panel_depth, depth);
        sluice_operand operands[] = {
            {.array = problem->c,
             .box = *block,
             .access = SLUICE_ACCUMULATE,
             .beta = {.re = from == 0 ? problem->beta : 1},
             .in = from == 0 ? problem->c_in : NULL},
            {problem->factor[ROWS], panel_of(block, ROWS, from, to), .access = SLUICE_READ},
            {problem->factor[COLUMNS], panel_of(block, COLUMNS, from, to), .access = SLUICE_READ}};
        sluice_task task = {.operation = gemm_operation(problem->type),
                            .operands = operands,
                            .operand_count = depth > 0 ? 3 : 1,
                            .arguments = &problem->alpha,
                            .argument_bytes = sizeof problem->alpha,
                            .cost = gemm_cost(problem->type, block->hi[ROWS] - block->lo[ROWS],
                                              block->hi[COLUMNS] - block->lo[COLUMNS], to - from)};
        if (sluice_submit(sequence, &task) != SLUICE_OK)
            return;
        from = to;
    } while (from < depth);
    sluice_evict(sequence, problem->c, block);
}

/* Panels are evicted once their line of blocks is done. Strips of whole lines run to and fro, so
 * that the panels fetched last are used first. */
static sluice_status submit_strip(sluice_sequence *sequence, const gemm_problem *problem,
                                  const sluice_gemm_plan *plan, const strips *walk) {
    int own = walk->axis;
    int across = !own;
    bool backwards = plan->order != SLUICE_BY_SHELLS && walk->begun[own] % 2 == 0;
    bool is_last = walk->begun[own] == walk->count[own];
    sluice_box block = {0};
    block.lo[own] = (walk->begun[own] - 1) * walk->size[own];
    block.hi[own] = least(block.lo[own] + walk->size[own], problem->shape[own]);
    for (int64_t i = 0; i < walk->length; i++) {
        block.lo[across] = (backwards ? walk->length - 1 - i : i) * walk->size[across];
        block.hi[across] = least(block.lo[across] + walk->size[across], problem->shape[across]);
        sluice_box main_part = block;
        sluice_box cpu_part = block;
        main_part.hi[COLUMNS] = cpu_part.lo[COLUMNS] =
            block.hi[COLUMNS] -
            (int64_t)(plan->cpu_share * (double)(block.hi[COLUMNS] - block.lo[COLUMNS]));
        submit_block(sequence, problem, plan->panel_depth, &cpu_part, plan->devices);
        submit_block(sequence, problem, plan->panel_depth, &main_part,
                     plan->cpu_share > 0 ? plan->devices & ~1U : plan->devices);
        sluice_box line = panel_of(&block, across, 0, is_last ? problem->shape[DEPTH] : 0);
        SLUICE_TRY(sluice_evict(sequence, problem->factor[across], &line));
    }
    bool is_whole = walk->length == walk->count[across];
    sluice_box line = panel_of(&block, own, 0, is_whole ? problem->shape[DEPTH] : 0);
    return sluice_evict(sequence, problem->factor[own], &line);
}

static sluice_status run(const gemm_problem *problem) {
    sluice_gemm_plan plan;
    SLUICE_TRY(gemm_choose_plan(problem, &plan));
    sluice_sequence *sequence = NULL;
    SLUICE_TRY(sluice_sequence_create(problem->context, &sequence));
    sluice_sequence_use_streams(sequence, plan.streams);
    strips walk =
        strips_of(plan.order, problem->shape, (int64_t[]){plan.block_rows, plan.block_columns});
    sluice_status status = SLUICE_OK;
    while (status == SLUICE_OK && strips_next(&walk))
        status = submit_strip(sequence, problem, &plan, &walk);
    return sluice_sequence_destroy(sequence);
}

sluice_status sluice_gemm(sluice_context *context, const sluice_product *product) {
    gemm_problem problem;
    sluice_status status = problem_open(context, product, &problem);
    if (status == SLUICE_OK && has_work(&problem))
        status = run(&problem);
    problem_close(&problem);
    return status;
}

sluice_status sluice_gemm_explain(sluice_context *context, const sluice_product *product,
                                  sluice_gemm_plan *plan) {
    *plan = (sluice_gemm_plan){0};
    gemm_problem problem;
    sluice_status status = problem_open(context, product, &problem);
    if (status == SLUICE_OK && has_work(&problem))
        status = gemm_choose_plan(&problem, plan);
    problem_close(&problem);
    return status;
}
