#include "peer.h"

#include "card.h"
#include "figures.h"
#include "nvidia_blas.h"
#include "program.h"
#include "timing.h"
#include "units.h"

#include <sizes.h>

/* Powers of two, and the sizes half way between them. */
static const int ladder[] = {512, 768, 1024, 1536, 2048, 3072, 4096, 6144, 8192, 12288, 16384};
enum { RUNGS = COUNT_OF(ladder), BLOCKS_ON_A_CARD = 8 };

sluice_status peer_search(int64_t edge, int64_t largest, block_trial *trial, void *self) {
    int top = 0; /* a block past the whole problem changes nothing */
    while (top + 1 < RUNGS && ladder[top + 1] <= largest && ladder[top] < edge)
        top++;
    int best = 0;
    while (best + 2 <= top && ladder[best + 2] <= edge / 2)
        best += 2;
    double seconds[RUNGS] = {0};
    SLUICE_TRY(trial(self, ladder[best], &seconds[best]));
    for (int stride = 2; stride == 2 || (stride == 1 && seconds[best] < CHEAP_SECONDS); stride--)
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
    const peer_problem *problem;
    json_t *trials; /* in the order in which they ran */
} tuning;

static sluice_status try_block(void *self, int block, double *seconds) {
    const tuning *run = self;
    const peer_problem *problem = run->problem;
    void *handle = NULL;
    SLUICE_TRY(
        nvidia_blas.xt_open(problem->found->cards, problem->found->card_count, block, &handle));
    json_t *trial = json_pack("{s:i}", "block", block);
    sluice_status status = problem->measure(problem->self, handle, block, trial);
    nvidia_blas.xt_close(handle);
    if (status != SLUICE_OK) {
        json_decref(trial);
        return sluice_fail(status, "cuBLASXt with blocks of %d: %s", block, sluice_last_error());
    }
    *seconds = get_figure(trial, "seconds");
    set_figure(trial, "tflops", 1e-12 * problem->flops / *seconds);
    json_array_append_new(run->trials, trial);
    return SLUICE_OK;
}

sluice_status peer_tune(const peer_problem *problem, json_t *trials) {
    tuning run = {problem, trials};
    double seconds = 0;
    if (problem->block)
        return try_block(&run, (int)problem->block, &seconds);
    int64_t room = INT64_MAX;
    for (int i = 0; i < problem->found->card_count; i++) {
        int64_t bytes = 0;
        SLUICE_TRY(cuda.free_bytes(problem->found->cards[i], &bytes));
        room = least(room, bytes);
    }
    double largest = sqrt((double)room / BLOCKS_ON_A_CARD / (double)problem->element_bytes);
    return peer_search(problem->longest_edge, (int64_t)largest, try_block, &run);
}

static const json_t *fastest(const json_t *trials) {
    const json_t *best = json_array_get(trials, 0);
    for (size_t i = 1; i < json_array_size(trials); i++)
        if (get_figure(json_array_get(trials, i), "seconds") < get_figure(best, "seconds"))
            best = json_array_get(trials, i);
    return best;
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

static double add_peer(benchmark *bench, const json_t *best, double extra_seconds,
                       json_t *reference) {
    double seconds = get_figure(best, "seconds") + extra_seconds;
    double rate = get_figure(best, "tflops") * get_figure(best, "seconds") / seconds;
    json_object_update_new(reference, json_pack("{s:s, s:O, s:O, s:f, s:f}", "role", "peer",
                                                "block", json_object_get(best, "block"), "error",
                                                json_object_get(best, "error"), "seconds", seconds,
                                                "tflops", rate));
    benchmark_add_reference(bench, reference);
    return rate;
}

void peer_add_references(benchmark *bench, json_t *trials, double pinning_seconds,
                         comparison *rates) {
    const json_t *best = fastest(trials);
    rates->pinned_peer = add_peer(bench, best, 0,
                                  json_pack("{s:s, s:o, s:O}", "label", "cuBLASXt, pinned first",
                                            "note", list_trials(trials), "trials", trials));
    json_t *note = json_sprintf("with %s to pin and unpin", format_duration(pinning_seconds).text);
    rates->malloc_peer = add_peer(bench, best, pinning_seconds,
                                  json_pack("{s:s, s:o, s:f}", "label", "cuBLASXt, malloc'd",
                                            "note", note, "pinning_seconds", pinning_seconds));
}
