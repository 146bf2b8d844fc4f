#include "ceiling.h"

#include "card.h"
#include "cleanup.h"
#include "figures.h"
#include "nvidia_blas.h"
#include "timing.h"

#include <cblas.h>
#include <sluice/monitor.h>

enum { PROBE_EDGE = 2048, RESIDENT_EDGE = 16384, CPU_WARM_UP_EDGE = 1024, CPU_CORNER_EDGE = 4096 };

/* A card's clock falls to what its power allows only after it has worked for a while. */
static const double settling_seconds = 1, sustained_seconds = 2, longest_call_seconds = 0.5;

typedef struct {
    int64_t calls;
    double seconds;
} stretch;

static sluice_status keep_multiplying(const operands *held, void *handle, double seconds,
                                      stretch *done) {
    *done = (stretch){0};
    do {
        double taken = 0;
        SLUICE_TRY(nvidia_blas.resident_multiply(handle, &held->call, &taken));
        done->seconds += taken;
        done->calls++;
    } while (done->seconds < seconds);
    return SLUICE_OK;
}

static sluice_status sustain(operands *held, void *handle, double length, json_t *result) {
    stretch settling;
    stretch timed;
    double error = 0;
    SLUICE_TRY(operands_warm_up(held, nvidia_blas.resident_multiply, handle, &held->call.shape));
    SLUICE_TRY(keep_multiplying(held, handle, length * settling_seconds, &settling));
    SLUICE_TRY(keep_multiplying(held, handle, length * sustained_seconds, &timed));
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
    sluice_status status = operands_create(&state->pool, shape, NULL, &held);
    if (status == SLUICE_OK)
        status = operands_move_to_card(&held, card);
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
    int64_t room = smaller(card_bytes, state->bench->machine.host_bytes) / 2;
    gemm_shape cube = {.m = RESIDENT_EDGE, .n = RESIDENT_EDGE, .k = RESIDENT_EDGE};
    gemm_shape probe = shape_clip(&cube, PROBE_EDGE);
    SLUICE_TRY(measure_resident(state, card, &probe, 0.01, result));
    while (cube.m > PROBE_EDGE &&
           (shape_total_bytes(&cube) > room ||
            shape_teraflops(&cube, longest_call_seconds) > get_figure(result, "tflops")))
        cube = shape_clip(&cube, cube.m / 2);
    return measure_resident(state, card, &cube, 1, result);
}

sluice_status ceiling_measure_cards(gemm_state *state) {
    const machine *found = &state->bench->machine;
    for (int i = 0; i < found->card_count && !state->options->no_ceiling; i++) {
        json_t *result =
            json_pack("{s:o, s:s}", "label",
                      json_sprintf("resident cuBLAS, cuda:%d", found->cards[i]), "role", "ceiling");
        json_array_append_new(state->card_ceilings, result);
        sluice_status status = measure_card(state, found->cards[i], result);
        if (status != SLUICE_OK)
            return sluice_fail(status, "%s: %s", get_text(result, "label"), sluice_last_error());
    }
    return SLUICE_OK;
}

static sluice_status multiply_by_openblas(void *self, const gemm_call *call, double *seconds) {
    (void)self;
    const gemm_shape *shape = &call->shape;
    double start = start_clock();
    cblas_dgemm(CblasRowMajor, shape->transposed[A] ? CblasTrans : CblasNoTrans,
                shape->transposed[B] ? CblasTrans : CblasNoTrans, (blasint)shape->m,
                (blasint)shape->n, (blasint)shape->k, 1, call->data[A], (blasint)call->strides[A],
                call->data[B], (blasint)call->strides[B], 1, call->data[C],
                (blasint)call->strides[C]);
    *seconds = sluice_seconds() - start;
    return SLUICE_OK;
}

static sluice_status add_openblas(gemm_state *state, operands *held) {
    const gemm_shape *shape = &held->call.shape;
    int earlier_threads = openblas_get_num_threads();
    openblas_set_num_threads(state->bench->machine.cores);
    json_t *result =
        json_pack("{s:s, s:s, s:o}", "label", "OpenBLAS", "role", "ceiling", "note",
                  json_sprintf("%lld x %lld x %lld on %d threads, %s kernels", (long long)shape->m,
                               (long long)shape->n, (long long)shape->k, openblas_get_num_threads(),
                               openblas_get_corename()));
    gemm_shape corner = shape_clip(shape, CPU_WARM_UP_EDGE);
    sluice_status status = operands_warm_up(held, multiply_by_openblas, NULL, &corner);
    if (status == SLUICE_OK)
        status =
            operands_time(held, multiply_by_openblas, NULL, state->options->common.repeat, result);
    openblas_set_num_threads(earlier_threads);
    if (status != SLUICE_OK) {
        json_decref(result);
        return sluice_fail(status, "OpenBLAS: %s", sluice_last_error());
    }
    state->cpu_ceiling = shape_teraflops(shape, get_figure(result, "seconds"));
    set_figure(result, "tflops", state->cpu_ceiling);
    benchmark_add_reference(state->bench, result);
    return SLUICE_OK;
}

static bool has_cpu_alone(const gemm_state *state) {
    const device_set_kinds *sets = state->bench->machine.sets;
    for (int set = 0; set < state->options->common.sweep.device_set_count; set++)
        if (!sets[set].cards && !sets[set].has_sim)
            return true;
    return false;
}

sluice_status ceiling_add_references(gemm_state *state, operands *held) {
    for (size_t i = 0; i < json_array_size(state->card_ceilings); i++)
        benchmark_add_reference(state->bench, json_incref(json_array_get(state->card_ceilings, i)));
    if (state->options->no_ceiling || !has_cpu_alone(state))
        return SLUICE_OK;
    if (held)
        return add_openblas(state, held);
    operands corner;
    gemm_shape shape = shape_clip(&state->shape, CPU_CORNER_EDGE);
    sluice_status status = operands_create(&state->pool, &shape, NULL, &corner);
    if (status == SLUICE_OK)
        status = add_openblas(state, &corner);
    return first_failure(status, operands_destroy(&corner));
}

double ceiling_of_set(const gemm_state *state, int device_set) {
    const machine *found = &state->bench->machine;
    uint32_t cards = found->sets[device_set].cards;
    double total = 0;
    for (int i = 0; i < found->card_count; i++)
        if (cards >> i & 1)
            total += get_figure(json_array_get(state->card_ceilings, i), "tflops");
    return cards ? total : state->cpu_ceiling;
}
