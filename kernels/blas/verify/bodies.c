#include "bodies.h"

#include "../tile/library.h"

#include <float.h>
#include <math.h>

enum { SKETCHED = 1 }; /* a memo's mark */

static const check_arguments *arguments_in(const sluice_call *call) {
    return call->arguments;
}

static tile_lines lines_of(const sluice_tile *tile, const matrix *x, int side) {
    const int64_t steps[] = {tile->strides[0], tile->rank == 2 ? tile->strides[1] : 0};
    int axis = x->row_axis ^ side;
    return (tile_lines){.data = tile->data,
                        .type = tile->type,
                        .count = x->shape[side],
                        .length = x->shape[!side],
                        .line_step = steps[axis],
                        .step = steps[!axis]};
}

/* The side whose lines have adjacent elements. */
static int side_in_order(const matrix *x) {
    return x->by_columns ? COLUMNS : ROWS;
}

static sluice_status add_dots(executor where, const sluice_dots *dots) {
    library_call product = library_call_for_dots(dots);
    product.beta.in_double[0] = !arguments_in(where.call)->is_first;
#if SLUICE_HAVE_CUDA
    if (where.on_card)
        return card_blas(&product,
                         &(sluice_call){.stream = where.call->stream, .state = where.call->state});
#endif
    return host_blas(&product, where.call);
}

/* With no room for its memo, a sketch is made in the workspace. */
static sluice_status sketch_once(executor where, int side, sketching *made) {
    const sluice_call *call = where.call;
    const work *job = &arguments_in(call)->job;
    int64_t *mark = call->marks[EXPECT_MEMOS + side];
    int64_t offset = side * sketch_bytes(job->type, job->c.shape[ROWS], depth_of(job));
    *made = (sketching){
        .lines = lines_of(&call->tiles[OPERAND_A + side], operand_of(job, OPERAND_A + side), side),
        .bands = divide_up(job->c.shape[side], BAND),
        .stretches = divide_up(depth_of(job), BAND),
        .sketch = mark ? call->tiles[EXPECT_MEMOS + side].data : (char *)call->workspace + offset};
    if (mark && *mark == SKETCHED)
        return SLUICE_OK;
    SLUICE_TRY(run_units(where, &sketch_panel_kernel, made, made->bands * made->stretches));
    if (mark)
        *mark = SKETCHED;
    return SLUICE_OK;
}

static sluice_status expect(executor where) {
    const work *job = &arguments_in(where.call)->job;
    sketching a, b;
    SLUICE_TRY(sketch_once(where, ROWS, &a));
    SLUICE_TRY(sketch_once(where, COLUMNS, &b));
    int64_t depth = depth_of(job);
    double *out = where.call->tiles[EXPECT_EXPECTATION].data;
    sluice_dots dots = {.type = SLUICE_F64,
                        .rows = a.bands,
                        .columns = b.bands,
                        .depth = depth,
                        .scale = 1,
                        .a = a.sketch,
                        .b = b.sketch,
                        .out = out,
                        .a_pitch = depth,
                        .b_pitch = depth,
                        .out_pitch = b.bands};
    SLUICE_TRY(add_dots(where, &dots));
    dots.a = a.sketch + a.bands * depth;
    dots.b = b.sketch + b.bands * depth;
    dots.out = out + a.bands * b.bands;
    dots.rows *= part_count(job->type);
    dots.out_pitch = dots.columns *= part_count(job->type);
    return add_dots(where, &dots);
}
BODIES_OF(expect)

/* Worst cases for any order of the sums, with subnormals kept or flushed. Four roundings in f64 for
 * each term cover the check's own, and the most that the guard lets INT8 units lose. */
static void set_bounds(judging *given, const work *job) {
    bool single = is_single(job->type);
    const double least_pair = LEAST_WEIGHT * LEAST_WEIGHT;
    const double patch_weight = 4 * least_pair * BAND * BAND;
    double terms = (double)(part_count(job->type) * (depth_of(job) + 2 * (int64_t)BAND));
    double rounding = (single ? FLT_EPSILON : DBL_EPSILON) / 2 + 2 * DBL_EPSILON;
    given->alpha =
        single ? (sluice_scalar){(float)job->alpha.re, (float)job->alpha.im} : job->alpha;
    double scale = fabs(given->alpha.re) + fabs(given->alpha.im);
    given->possible = terms * rounding * scale;
    /* In f32 the worst case would hide nearly every flip. This is 8 sigmas of independent
     * roundings. */
    given->likely = single ? 2 * sqrt(terms) * rounding * scale : given->possible;
    given->absolute = 4 * terms * patch_weight * (single ? FLT_MIN : DBL_MIN) * (1 + scale);
    given->ceiling = (single ? FLT_MAX * least_pair : DBL_MAX) / 4 / (1 + scale);
}

static sluice_status clear_verdict(executor where, int64_t *verdict) {
#if SLUICE_HAVE_CUDA
    if (where.on_card)
        return card_clear(verdict, where.call);
#endif
    return host_clear(verdict, where.call);
}

static sluice_status judge(executor where) {
    const sluice_tile *tiles = where.call->tiles;
    const work *job = &arguments_in(where.call)->job;
    const matrix *product = &arguments_in(where.call)->product;
    const int64_t *shape = product->shape;
    const double *expected = tiles[JUDGE_EXPECTATION].data;
    judging given = {
        .lines = lines_of(&tiles[JUDGE_PRODUCT], product, side_in_order(product)),
        .lines_are_columns = product->by_columns,
        .expected = {.magnitudes = expected,
                     .parts = expected + patch_count(shape),
                     .bands = {divide_up(shape[ROWS], BAND), divide_up(shape[COLUMNS], BAND)},
                     .imaginary_signs = {job->a.conjugated ? -1 : 1, job->b.conjugated ? -1 : 1}},
        .verdict = tiles[JUDGE_VERDICT].data};
    set_bounds(&given, job);
    SLUICE_TRY(clear_verdict(where, given.verdict));
    return run_units(where, &judge_patches_kernel, &given, patch_count(shape));
}
BODIES_OF(judge)

static const int64_t *verdicts_in(const sluice_call *call, int operand) {
    return call->tiles[operand].data;
}

static sluice_status rejudge(executor where) {
    return *verdicts_in(where.call, JUDGE_FIRST_VERDICT) ? judge(where) : SLUICE_OK;
}
BODIES_OF(rejudge)

static sluice_status redo(executor where) {
    if (!*verdicts_in(where.call, REDO_VERDICT))
        return SLUICE_OK;
    const work *job = &((const tile_arguments *)where.call->arguments)->job;
    sluice_tile tiles[OPERAND_COUNT];
    for (int i = 0; i < OPERAND_COUNT; i++)
        tiles[i] = where.call->tiles[i];
    tiles[OPERAND_C].beta = job->beta;
    sluice_call native = *where.call;
    native.tiles = tiles;
    native.tile_count = OPERAND_COUNT;
    const sluice_operation *gemm = tile_operation(SLUICE_GEMM, job->type);
    return (where.on_card ? gemm->cuda : gemm->cpu)(&native);
}
BODIES_OF(redo)

static sluice_status add_product_to_c(executor where) {
    const sluice_tile *tiles = where.call->tiles;
    const check_arguments *arguments = arguments_in(where.call);
    int side = side_in_order(&arguments->product);
    const tile_lines c = lines_of(&tiles[ACCEPT_C], &arguments->job.c, side);
    const adding given = {.from = lines_of(&tiles[ACCEPT_PRODUCT], &arguments->product, side),
                          .to = tiles[ACCEPT_C].data,
                          .line_step = c.line_step,
                          .step = c.step,
                          .pieces = divide_up(c.length, ADDED_AT_ONCE),
                          .beta = tiles[ACCEPT_C].beta};
    return run_units(where, &add_product_kernel, &given, c.count * given.pieces);
}

static sluice_status accept_block(executor where) {
    const sluice_call *call = where.call;
    const int64_t *verdicts = verdicts_in(call, ACCEPT_VERDICTS);
    const matrix *c = &arguments_in(call)->job.c;
    if (verdicts[0] && verdicts[1] >= wrong_patch)
        return sluice_fail(SLUICE_ERROR_DEVICE,
                           "verify: the %lld x %lld block of a product at (%lld, %lld) failed its "
                           "check again after it was recomputed; the device or its memory is "
                           "faulty, so run the job again, on another one if you can",
                           (long long)c->shape[ROWS], (long long)c->shape[COLUMNS],
                           (long long)c->first[ROWS], (long long)c->first[COLUMNS]);
    /* What is suspect in the same way twice comes from rounding. */
    *call->verdict =
        verdicts[0] && verdicts[0] != verdicts[1] ? SLUICE_CORRECTED : SLUICE_FOUND_SOUND;
    return call->tile_count > ACCEPT_PRODUCT ? add_product_to_c(where) : SLUICE_OK;
}
BODIES_OF(accept_block)

#define BODIES(name) name##_on_cpu, IF_CUDA(name##_on_cuda)
#define WITH_BLAS sluice_card_blas_create, sluice_card_blas_destroy

const sluice_operation verify_expect_operation = {"verify: expect", BODIES(expect), WITH_BLAS};
const sluice_operation verify_judge_operation = {"verify: judge", BODIES(judge), NULL, NULL};
const sluice_operation verify_redo_operation = {"verify: gemm if bad", BODIES(redo), WITH_BLAS};
const sluice_operation verify_rejudge_operation = {"verify: judge if bad", BODIES(rejudge), NULL,
                                                   NULL};
const sluice_operation verify_accept_operation = {"verify: accept", BODIES(accept_block), NULL,
                                                  NULL};
