#include "ceiling.h"

#include "card.h"
#include "cleanup.h"
#include "figures.h"
#include "int8_ceiling.h"
#include "nvidia_blas.h"
#include "openblas.h"
#include "timing.h"

enum { PROBE_EDGE = 2048, RESIDENT_EDGE = 16384, CPU_WARM_UP_EDGE = 1024, CPU_CORNER_EDGE = 4096 };

static const double longest_call_seconds = 0.5;

typedef struct {
    void *handle;
    sluice_blas_call call;
} resident_product;

static sluice_status multiply(void *self, double *seconds) {
    const resident_product *product = self;
    return nvidia_blas.resident_run(product->handle, &product->call, seconds);
}

static sluice_status sustain(operands *held, void *handle, double length, json_t *result) {
    resident_product product = {handle, as_column_major(&held->call)};
    stretch settling;
    stretch timed;
    double error = 0;
    SLUICE_TRY(operands_warm_up(held, nvidia_blas.resident_run, handle, &held->call.shape));
    SLUICE_TRY(keep_calling(multiply, &product, length * SETTLING_SECONDS, &settling));
    SLUICE_TRY(keep_calling(multiply, &product, length * SUSTAINED_SECONDS, &timed));
    SLUICE_TRY(operands_verify(held, settling.calls + timed.calls, &error));
    set_figure(result, "tflops",
               shape_teraflops(&held->call.shape, timed.seconds / (double)timed.calls));
    set_figure(result, "error", error);
    json_object_set_new(result, "note",
                        json_sprintf("%lld^3 on the card, %lld calls in %.1f s",
                                     (long long)held->call.shape.m, (long long)timed.calls,
                                     timed.seconds));
    return SLUICE_OK;
}

/* `length` is the share of a full measurement's time. */
static sluice_status measure_resident(gemm_state *state, int card, const gemm_shape *shape,
                                      double length, json_t *result) {
    operands held;
    void *handle = NULL;
    sluice_status status = operands_create(&state->pool, shape, NULL, UNIFORM_DATA, &held);
    if (status == SLUICE_OK)
        status = pool_move_to_card(held.pool, card);
    operands_follow_pool(&held);
    if (status == SLUICE_OK)
        status = nvidia_blas.resident_open(card, &handle);
    if (status == SLUICE_OK) {
        status = sustain(&held, handle, length, result);
        nvidia_blas.resident_close(handle);
    }
    return first_failure(status, operands_destroy(&held));
}

/* A short probe first, since the largest cube would take minutes on a card with slow f64. */
static sluice_status measure_card(gemm_state *state, int card, json_t *result) {
    int64_t card_bytes = 0;
    SLUICE_TRY(cuda.free_bytes(card, &card_bytes));
    int64_t room = least(card_bytes, state->bench->machine.host_bytes) / 2;
    gemm_shape cube = {.m = RESIDENT_EDGE, .n = RESIDENT_EDGE, .k = RESIDENT_EDGE};
    gemm_shape probe = shape_clip(&cube, PROBE_EDGE);
    SLUICE_TRY(measure_resident(state, card, &probe, 0.01, result));
    while (cube.m > PROBE_EDGE &&
           (shape_total_bytes(&cube) > room ||
            shape_teraflops(&cube, longest_call_seconds) > get_figure(result, "tflops")))
        cube = shape_clip(&cube, cube.m / 2);
    return measure_resident(state, card, &cube, 1, result);
}

/* The rows do without it if it fails. */
static void measure_int8(gemm_state *state, int card) {
    json_t *result =
        json_pack("{s:o, s:s}", "label", json_sprintf("INT8 over %d, cuda:%d", INT8_PRODUCTS, card),
                  "role", "ceiling");
    json_array_append_new(state->int8_ceilings, result);
    if (int8_ceiling_measure(card, result) != SLUICE_OK)
        benchmark_note_failure(state->bench, result);
}

sluice_status ceiling_measure_cards(gemm_state *state) {
    const machine *found = &state->bench->machine;
    for (int i = 0; i < found->card_count && !state->options->compared.no_ceiling; i++) {
        json_t *result =
            json_pack("{s:o, s:s}", "label",
                      json_sprintf("resident cuBLAS, cuda:%d", found->cards[i]), "role", "ceiling");
        json_array_append_new(state->card_ceilings, result);
        sluice_status status = measure_card(state, found->cards[i], result);
        if (status != SLUICE_OK)
            return sluice_fail(status, "%s: %s", get_text(result, "label"), sluice_last_error());
        if (state->options->common.sweep.maths != 1U << SLUICE_MATH_NATIVE)
            measure_int8(state, found->cards[i]);
    }
    return SLUICE_OK;
}

typedef struct {
    operands *held;
    int repeat;
} host_product;

static sluice_status time_openblas(void *self, json_t *result) {
    const host_product *product = self;
    const gemm_shape *shape = &product->held->call.shape;
    gemm_shape corner = shape_clip(shape, CPU_WARM_UP_EDGE);
    SLUICE_TRY(operands_warm_up(product->held, run_by_openblas, NULL, &corner));
    SLUICE_TRY(operands_time(product->held, run_by_openblas, NULL, product->repeat, result));
    set_figure(result, "tflops", shape_teraflops(shape, get_figure(result, "seconds")));
    json_object_set_new(result, "note",
                        json_sprintf("%lld x %lld x %lld %s", (long long)shape->m,
                                     (long long)shape->n, (long long)shape->k,
                                     get_text(result, "note")));
    return SLUICE_OK;
}

static sluice_status add_openblas(gemm_state *state, operands *held) {
    host_product product = {held, state->options->common.repeat};
    json_t *result = json_object();
    sluice_status status =
        openblas_measure(state->bench->machine.cores, time_openblas, &product, result);
    if (status != SLUICE_OK) {
        json_decref(result);
        return sluice_fail(status, "OpenBLAS: %s", sluice_last_error());
    }
    state->rates.cpu = get_figure(result, "tflops");
    benchmark_add_reference(state->bench, result);
    return SLUICE_OK;
}

sluice_status ceiling_add_references(gemm_state *state, operands *held) {
    comparison_add_card_ceilings(state->bench, state->card_ceilings, state->rates.cards);
    comparison_add_card_ceilings(state->bench, state->int8_ceilings, state->rates.int8_cards);
    if (state->options->compared.no_ceiling || !machine_has_cpu_alone(&state->bench->machine))
        return SLUICE_OK;
    if (held)
        return add_openblas(state, held);
    operands corner;
    gemm_shape shape = shape_clip(&state->shape, CPU_CORNER_EDGE);
    sluice_status status = operands_create(&state->pool, &shape, NULL, UNIFORM_DATA, &corner);
    if (status == SLUICE_OK)
        status = add_openblas(state, &corner);
    return first_failure(status, operands_destroy(&corner));
}
