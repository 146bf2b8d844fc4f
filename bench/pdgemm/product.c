#include "product.h"

#include "figures.h"
#include "probe.h"
#include "tally.h"
#include "timing.h"
#include "units.h"

#include <sluice/monitor.h>
#include <stdlib.h>

int64_t product_bytes(const cyclic_product *product) {
    return shape_total_bytes(&product->shape) / (int64_t)sizeof(double) *
           sluice_type_size(product->type);
}

static void measure_own_part(cyclic_product *product, int operand) {
    const cyclic_layout *layout = &product->layout;
    sluice_extent whole = shape_extent(&product->shape, operand);
    int rank = sluice_ranks_index(layout->ranks);
    product->own[operand].rows = cyclic_count(layout, 0, rank, whole.shape[0]);
    product->own[operand].columns = cyclic_count(layout, 1, rank, whole.shape[1]);
}

sluice_status product_create(cyclic_product *product) {
    uint64_t first_seed = OPERAND_COUNT * (uint64_t)sluice_ranks_index(product->layout.ranks);
    for (int operand = 0; operand < OPERAND_COUNT; operand++) {
        generated *own = &product->own[operand];
        *own = (generated){.type = product->type, .seed = first_seed + operand};
        measure_own_part(product, operand);
        own->leading = most(own->rows, 1);
        own->data = malloc(generated_bytes(own) + 1);
        if (!own->data)
            return sluice_fail(SLUICE_ERROR_MEMORY, "no memory for an operand of %s",
                               format_bytes(generated_bytes(own)).text);
        generated_fill(own);
    }
    return SLUICE_OK;
}

void product_destroy(cyclic_product *product) {
    for (int operand = 0; operand < OPERAND_COUNT; operand++)
        free(product->own[operand].data);
}

cyclic_product product_shortened(const cyclic_product *product, int64_t k) {
    cyclic_product shorter = *product;
    shorter.shape.k = least(k, product->shape.k);
    measure_own_part(&shorter, A);
    measure_own_part(&shorter, B);
    return shorter;
}

sluice_blas_call product_call(const cyclic_product *product) {
    const gemm_shape *shape = &product->shape;
    const generated *own = product->own;
    return (sluice_blas_call){.routine = SLUICE_GEMM,
                              .type = product->type,
                              .layout = SLUICE_COL_MAJOR,
                              .trans_a = shape_transpose(shape, A),
                              .trans_b = shape_transpose(shape, B),
                              .m = shape->m,
                              .n = shape->n,
                              .k = shape->k,
                              .alpha.re = 1,
                              .beta.re = product->beta,
                              .a = own[A].data,
                              .b = own[B].data,
                              .c = own[C].data,
                              .lda = own[A].leading,
                              .ldb = own[B].leading,
                              .ldc = own[C].leading};
}

json_t *product_describe(const cyclic_product *product) {
    const cyclic_layout *layout = &product->layout;
    json_t *problem = shape_describe(&product->shape, "");
    const int64_t edges[] = {product->shape.m, product->shape.n, product->shape.k};
    const char *type = is_single(product->type) ? "f32" : "f64";
    json_t *title = json_sprintf("%s, %s, %s, beta %g, %s in blocks of %d on %d x %d ranks",
                                 format_shape(3, edges).text, get_text(problem, "transposes"), type,
                                 product->beta, format_bytes(product_bytes(product)).text,
                                 (int)layout->block, layout->grid[0], layout->grid[1]);
    json_object_update_new(problem,
                           json_pack("{s:o, s:s, s:f, s:i, s:[i, i]}", "title", title, "type", type,
                                     "beta", product->beta, "block", (int)layout->block, "grid",
                                     layout->grid[0], layout->grid[1]));
    return problem;
}

typedef struct {
    const cyclic_product *product;
    runner *multiply;
    void *self;
    probe expected;
    double error;
} checked_calls;

static factor factor_of(const cyclic_product *product, int operand) {
    return (factor){.matrix = &product->own[operand],
                    .trans = shape_transpose(&product->shape, operand),
                    .layout = &product->layout};
}

static sluice_status expect(const cyclic_product *product, probe *expected) {
    SLUICE_TRY(probe_create(shape_longest_edge(&product->shape), expected));
    generated_fill(&product->own[C]);
    SLUICE_TRY(probe_add_product((factor[]){factor_of(product, C), {0}}, expected));
    for (int64_t i = 0; i < expected->length; i++) {
        expected->re[i] *= product->beta;
        expected->im[i] *= product->beta;
        expected->squares[i] *= product->beta * product->beta;
    }
    return probe_add_product((factor[]){factor_of(product, A), factor_of(product, B), {0}},
                             expected);
}

static sluice_status call_and_check(void *self, double *seconds) {
    checked_calls *calls = self;
    const cyclic_product *product = calls->product;
    sluice_blas_call call = product_call(product);
    SLUICE_TRY(calls->multiply(calls->self, &call, seconds));
    SLUICE_TRY(probe_check((factor[]){factor_of(product, C), {0}}, &calls->expected,
                           product->shape.k + product->shape.n, &calls->error));
    generated_fill(&product->own[C]);
    return SLUICE_OK;
}

sluice_status product_time(const cyclic_product *product, runner *multiply, void *self, int repeat,
                           json_t *result) {
    checked_calls calls = {.product = product, .multiply = multiply, .self = self};
    sluice_status status = expect(product, &calls.expected);
    if (status == SLUICE_OK)
        status = time_calls(call_and_check, &calls, repeat, result);
    set_figure(result, "error", calls.error);
    probe_destroy(&calls.expected);
    return status;
}

sluice_status product_by_pblas(const blacs_calls *blacs, pblas_maker maker, sluice_ranks *ranks,
                               const sluice_blas_call *call, double *seconds) {
    SLUICE_TRY(start_together(ranks, seconds));
    blacs->multiply(maker, call);
    return stop_together(ranks, SLUICE_OK, seconds);
}

typedef struct {
    const blacs_calls *blacs;
    sluice_context *context;
    sluice_ranks *ranks;
    row_tally tally;
} counted_calls;

static sluice_status multiply_and_count(void *self, const sluice_blas_call *call, double *seconds) {
    counted_calls *calls = self;
    const blacs_calls *blacs = calls->blacs;
    sluice_context_reset_counters(calls->context);
    if (blacs) {
        int64_t before = blacs->bytes_sent();
        SLUICE_TRY(product_by_pblas(blacs, BY_SLUICE, calls->ranks, call, seconds));
        calls->tally.bytes_sent += (double)(blacs->bytes_sent() - before);
    } else {
        SLUICE_TRY(run_by_sluice(calls->context, call, seconds));
    }
    tally_call(&calls->tally, calls->context, *seconds);
    return SLUICE_OK;
}

sluice_status product_measure(const blacs_calls *blacs, sluice_context *context,
                              const cyclic_product *product, int repeat, json_t *row) {
    counted_calls calls = {.blacs = blacs,
                           .context = blacs ? blacs->context() : context,
                           .ranks = product->layout.ranks};
    sluice_blas_call call = product_call(product);
    double first_seconds = 0;
    SLUICE_TRY(multiply_and_count(&calls, &call, &first_seconds));
    set_figure(row, "first_seconds", first_seconds);
    calls.tally = (row_tally){0};
    SLUICE_TRY(product_time(product, multiply_and_count, &calls, repeat, row));
    SLUICE_TRY(tally_merge(&calls.tally, calls.ranks, row));
    tally_set_figures(&calls.tally, shape_flops(&product->shape), row);
    return SLUICE_OK;
}
