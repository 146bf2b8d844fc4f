#include "command.h"

#include "file_rows.h"
#include "floor.h"
#include "peers.h"
#include "rows.h"
#include "units.h"

#include <inttypes.h>
#include <math.h>
#include <sizes.h>

enum { CARD_VOXELS = 200000, CPU_VOXELS = 20000 };

static sluice_status choose_sizes(correlate_state *state) {
    const correlate_options *options = state->options;
    const machine *found = &state->bench->machine;
    bold_data *bold = &state->bold;
    int64_t usual_voxels = found->card_count > 0 ? CARD_VOXELS : CPU_VOXELS;
    *bold = (bold_data){.kind = options->data,
                        .voxels = options->voxels ? options->voxels : usual_voxels,
                        .frames = options->frames};
    double pairs = (double)bold_pairs(bold);
    state->density = options->edges ? (double)options->edges / pairs : options->density;
    double edges = state->density * pairs;
    if (state->density > 1 || edges < 0.999)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%" PRId64 " voxels have %.0f pairs, of which %.3g would be kept; give "
                           "--edges from 1 to that many",
                           bold->voxels, pairs, edges);
    state->k = most(1, llround(edges / (double)bold->voxels));
    double bytes = 2 * (double)bold_bytes(bold) + 8 * (edges + SAMPLED_ROWS * (double)bold->voxels);
    return machine_require_room(found, (int64_t)fmin(bytes, 0x1p62),
                                "give fewer --voxels or --edges");
}

static sluice_status take_sample(correlate_state *state, preparation prepared) {
    row_sample *sample = &state->sample;
    sample_destroy(sample);
    SLUICE_TRY(sample_create(&state->bold, prepared, sample));
    double kept = state->density * (double)(sample->count * (sample->voxels - 1));
    state->threshold =
        cut_that_keeps(sample->r, sample->count * sample->voxels, most(1, llround(kept)));
    return SLUICE_OK;
}

static void begin_problem(const correlate_state *state) {
    const bold_data *bold = &state->bold;
    json_t *title = json_sprintf(
        "%s voxels x frames of %s, %s; %.3g%% of the pairs: r > %.5f, or k = %" PRId64,
        format_shape(2, (int64_t[]){bold->voxels, bold->frames}).text, data_names[bold->kind],
        format_bytes(bold_bytes(bold)).text, 100 * state->density, state->threshold, state->k);
    benchmark_begin_problem(state->bench,
                            json_pack("{s:o, s:I, s:I, s:f, s:f, s:I}", "title", title, "voxels",
                                      (json_int_t)bold->voxels, "frames", (json_int_t)bold->frames,
                                      "density", state->density, "threshold", state->threshold, "k",
                                      (json_int_t)state->k));
}

static void add_peers(const correlate_state *state) {
    const machine *found = &state->bench->machine;
    unsigned peers = state->options->peers;
    if (!(state->options->results & (1U << RESULT_THRESHOLD | 1U << RESULT_TOP_K)))
        return;
    short_text card;
    snprintf(card.text, sizeof card.text, "cuda:%d", found->cards[0]);
    if (peers >> PEER_TORCH & 1 && found->card_count > 0)
        correlate_add_peer(state, PEER_TORCH, card.text);
    if (peers >> PEER_NUMPY & 1 && machine_has_cpu_alone(found))
        correlate_add_peer(state, PEER_NUMPY, "cpu");
}

static sluice_status measure_in_memory(correlate_state *state) {
    const correlate_options *options = state->options;
    if (!options->no_ceiling)
        SLUICE_TRY(copy_rates_measure(state->bench, &state->copies));
    begin_problem(state);
    if (!options->no_ceiling)
        SLUICE_TRY(product_rates_measure(state));
    add_peers(state);
    correlate_begin_table(state);
    for (result_kind result = 0; result < RESULT_COUNT; result++) {
        if (!(options->results >> result & 1))
            continue;
        if (result >= RESULT_SPEARMAN)
            SLUICE_TRY(take_sample(state, result == RESULT_SPEARMAN ? AS_RANKS : AS_CLEANED));
        SLUICE_TRY(correlate_sweep(state, result));
    }
    return SLUICE_OK;
}

static sluice_status run_workload(benchmark *bench, void *self) {
    correlate_state *state = self;
    state->bench = bench;
    SLUICE_TRY(sweep_expand(&state->options->common.sweep, &state->points));
    SLUICE_TRY(choose_sizes(state));
    SLUICE_TRY(bold_create(&state->bold));
    SLUICE_TRY(take_sample(state, AS_GIVEN));
    if (!state->options->formats)
        return measure_in_memory(state);
    begin_problem(state);
    return correlate_sweep_files(state);
}

sluice_status correlate_command(int argc, char **argv) {
    static const workload correlate = {.name = "correlate",
                                       .metric = {"gpairs_per_second", "Gpair/s"},
                                       .run = run_workload,
                                       .outlives_failures = true};
    correlate_options options;
    SLUICE_TRY(correlate_options_parse(argc, argv, &options));
    correlate_state state = {.options = &options,
                             .copies = copy_rates_unmeasured(),
                             .card_flops = NAN,
                             .cpu_flops = NAN};
    sluice_status status = benchmark_run(&correlate, &options.common, &state);
    sample_destroy(&state.sample);
    bold_destroy(&state.bold);
    return status;
}
