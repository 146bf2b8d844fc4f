#include "peer.h"

#include "card.h"
#include "figures.h"
#include "nvidia_blas.h"
#include "program.h"
#include "timing.h"
#include "units.h"

#include <sluice/monitor.h>

/* Powers of two, and the sizes half way between them. */
static const int ladder[] = {512, 768, 1024, 1536, 2048, 3072, 4096, 6144, 8192, 12288, 16384};
enum { RUNGS = COUNT_OF(ladder), BLOCKS_ON_A_CARD = 8 };

/* Below this a further trial costs little. */
static const double cheap_seconds = 1;

sluice_status peer_search(const gemm_shape *shape, int64_t largest, block_trial *trial,
                          void *self) {
    int64_t edge = shape_longest_edge(shape);
    int top = 0; /* a block past the whole problem changes nothing */
    while (top + 1 < RUNGS && ladder[top + 1] <= largest && ladder[top] < edge)
        top++;
    int best = 0;
    while (best + 2 <= top && ladder[best + 2] <= edge / 2)
        best += 2;
    double seconds[RUNGS] = {0};
    SLUICE_TRY(trial(self, ladder[best], &seconds[best]));
    for (int stride = 2; stride == 2 || (stride == 1 && seconds[best] < cheap_seconds); stride--)
        for (int step = stride; step >= -stride; step -= 2 * stride)
            for (int rung = best + step; rung >= 0 && rung <= top && seconds[rung] == 0;
                 rung += step) {
                SLUICE_TRY(trial(self, ladder[rung], &seconds[rung]));
                if (seconds[rung] >= seconds[best])
                    break;
                best = rung;
            }
    return SLUICE_OK;
}

typedef struct {
    machine *found;
    operands *held;
    int repeat;
    json_t *trials; /* in the order in which they ran */
} tuning;

static sluice_status try_block(void *self, int block, double *seconds) {
    const tuning *run = self;
    const gemm_shape *shape = &run->held->call.shape;
    void *handle = NULL;
    SLUICE_TRY(nvidia_blas.xt_open(run->found->cards, run->found->card_count, block, &handle));
    json_t *trial = json_pack("{s:i}", "block", block);
    json_array_append_new(run->trials, trial);
    /* Two blocks of C a card, so that each of its streams has run. */
    gemm_shape corner = shape_clip(shape, block);
    corner.m = smaller(shape->m, INT64_C(2) * block * run->found->card_count);
    sluice_status status = operands_warm_up(run->held, nvidia_blas.xt_multiply, handle, &corner);
    if (status == SLUICE_OK)
        status = operands_time(run->held, nvidia_blas.xt_multiply, handle, run->repeat, trial);
    nvidia_blas.xt_close(handle);
    if (status != SLUICE_OK)
        return sluice_fail(status, "cuBLASXt with blocks of %d: %s", block, sluice_last_error());
    *seconds = get_figure(trial, "seconds");
    set_figure(trial, "tflops", shape_teraflops(shape, *seconds));
    return SLUICE_OK;
}

static const json_t *fastest(const json_t *trials) {
    const json_t *best = json_array_get(trials, 0);
    for (size_t i = 1; i < json_array_size(trials); i++)
        if (get_figure(json_array_get(trials, i), "seconds") < get_figure(best, "seconds"))
            best = json_array_get(trials, i);
    return best;
}

static sluice_status tune(const gemm_state *state, tuning *run) {
    double seconds = 0;
    if (state->options->peer_block)
        return try_block(run, (int)state->options->peer_block, &seconds);
    int64_t room = INT64_MAX;
    for (int i = 0; i < run->found->card_count; i++) {
        int64_t bytes = 0;
        SLUICE_TRY(cuda.free_bytes(run->found->cards[i], &bytes));
        room = smaller(room, bytes);
    }
    double largest = sqrt((double)room / BLOCKS_ON_A_CARD / sizeof(double));
    return peer_search(&state->shape, (int64_t)largest, try_block, run);
}

/* Pins, tunes if asked to, and unpins. `seconds` is the time of the first and the last. */
static sluice_status pin_for_a_while(const gemm_state *state, tuning *run, bool tunes,
                                     double *seconds) {
    double start = start_clock();
    SLUICE_TRY(operands_pin(run->held, run->found->cards[0]));
    *seconds = sluice_seconds() - start;
    if (tunes)
        SLUICE_TRY(tune(state, run));
    start = start_clock();
    SLUICE_TRY(operands_make_pageable(run->held));
    *seconds += sluice_seconds() - start;
    return SLUICE_OK;
}

static json_t *list_trials(const json_t *trials) {
    json_t *note = json_string("by block size:");
    for (size_t i = 0; i < json_array_size(trials); i++) {
        const json_t *trial = json_array_get(trials, i);
        json_t *longer = json_sprintf("%s%s %.0f gave %.3g", json_string_value(note), i ? "," : "",
                                      get_figure(trial, "block"), get_figure(trial, "tflops"));
        json_decref(note);
        note = longer;
    }
    return note;
}

static double add_peer(gemm_state *state, const json_t *best, double extra_seconds,
                       json_t *reference) {
    double seconds = get_figure(best, "seconds") + extra_seconds;
    double rate = shape_teraflops(&state->shape, seconds);
    json_object_update_new(reference, json_pack("{s:s, s:O, s:O, s:f, s:f}", "role", "peer",
                                                "block", json_object_get(best, "block"), "error",
                                                json_object_get(best, "error"), "seconds", seconds,
                                                "tflops", rate));
    benchmark_add_reference(state->bench, reference);
    return rate;
}

static sluice_status measure(gemm_state *state, tuning *run) {
    double pinning = 0;
    double second_pinning = INFINITY; /* the first may have been held up by something else */
    SLUICE_TRY(pin_for_a_while(state, run, true, &pinning));
    if (pinning < cheap_seconds)
        SLUICE_TRY(pin_for_a_while(state, run, false, &second_pinning));
    pinning = fmin(pinning, second_pinning);
    const json_t *best = fastest(run->trials);
    state->pinned_peer =
        add_peer(state, best, 0,
                 json_pack("{s:s, s:o, s:O}", "label", "cuBLASXt, pinned first", "note",
                           list_trials(run->trials), "trials", run->trials));
    json_t *note = json_sprintf("with %s to pin and unpin", format_duration(pinning).text);
    state->malloc_peer = add_peer(state, best, pinning,
                                  json_pack("{s:s, s:o, s:f}", "label", "cuBLASXt, malloc'd",
                                            "note", note, "pinning_seconds", pinning));
    return SLUICE_OK;
}

sluice_status peer_add_references(gemm_state *state, operands *held) {
    tuning run = {.found = &state->bench->machine,
                  .held = held,
                  .repeat = state->options->common.repeat,
                  .trials = json_array()};
    sluice_status status = measure(state, &run);
    json_decref(run.trials);
    return status;
}
