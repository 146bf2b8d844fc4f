#include "rows.h"

#include "cleanup.h"
#include "figures.h"
#include "floor.h"
#include "peers.h"
#include "tally.h"
#include "timing.h"
#include "verify.h"

#include <inttypes.h>
#include <sluice/monitor.h>
#include <sluice/regions.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    correlate_state *state;
    result_kind result;
    sluice_context *context;
    row_tally tally;
    double preparing_seconds; /* summed over the calls, like the tally */
    double error;
    int64_t edges;
} correlate_row;

/* What one call makes. All of it is fresh memory. */
typedef struct {
    int64_t *counts; /* indptr, or the degrees */
    double *map;     /* the strengths, or the centralities */
    sluice_sparse_entries entries;
    sluice_edges edges;
} call_output;

static sluice_status prepare(const correlate_row *run, sluice_series **series) {
    const bold_data *bold = &run->state->bold;
    sluice_run only = {0};
    if (run->result == RESULT_CLEANED)
        only.cleaning = bold->cleaning;
    const sluice_series_source source = {
        &only, 1, .measure = run->result == RESULT_SPEARMAN ? SLUICE_SPEARMAN : SLUICE_PEARSON};
    SLUICE_TRY(bold_wrap(bold, run->context, SLUICE_READ, &only.bold));
    sluice_status status = sluice_series_create(run->context, &source, series);
    return first_failure(status, sluice_array_destroy(only.bold));
}

static sluice_status compute(const correlate_row *run, sluice_series *series, call_output *out) {
    if (run->result == RESULT_CENTRALITY)
        return sluice_centrality(series, out->map);
    const correlate_state *state = run->state;
    const sluice_selection selection = {.rule = run->result == RESULT_TOP_K     ? SLUICE_TOP_K
                                                : run->result == RESULT_DENSITY ? SLUICE_DENSITY
                                                                                : SLUICE_THRESHOLD,
                                        .threshold = state->threshold,
                                        .k = state->k,
                                        .density = state->density};
    const sluice_sparse_sink sink = sluice_sparse_entries_sink(&out->entries);
    sluice_edges edges = run->result == RESULT_DEGREE
                             ? (sluice_edges){.degree = out->counts, .strength = out->map}
                             : (sluice_edges){.sink = &sink, .indptr = out->counts};
    SLUICE_TRY(sluice_correlate(&(sluice_pairs){.rows = series}, &selection, &edges));
    out->edges = edges;
    return SLUICE_OK;
}

static sluice_status verify(correlate_row *run, const call_output *out) {
    const correlate_state *state = run->state;
    const csr_matrix matrix = {out->counts, &out->entries, NULL};
    run->edges = out->edges.count;
    switch (run->result) {
    case RESULT_TOP_K:
        return verify_top_k(&state->sample, &matrix, state->k, &run->error);
    case RESULT_DENSITY:
        if (fabs((double)out->entries.count - state->density * (double)bold_pairs(&state->bold)) >
            1)
            return sluice_fail(SLUICE_ERROR_DEVICE,
                               "wrong result: %" PRId64 " edges are not that density",
                               out->entries.count);
        return verify_upper(&state->sample, &matrix, out->edges.cut, &run->error);
    case RESULT_DEGREE:
        return verify_degree(&state->sample, &out->edges, state->threshold, &run->error);
    case RESULT_CENTRALITY:
        return verify_centrality(&state->sample, out->map, &run->error);
    default:
        return verify_upper(&state->sample, &matrix, state->threshold, &run->error);
    }
}

static sluice_status time_call(correlate_row *run, call_output *out, double *seconds) {
    sluice_series *series = NULL;
    sluice_context_reset_counters(run->context);
    double start = start_clock();
    sluice_status status = prepare(run, &series);
    run->preparing_seconds += sluice_seconds() - start;
    if (status == SLUICE_OK)
        status = compute(run, series, out);
    sluice_series_destroy(series);
    *seconds = sluice_seconds() - start;
    tally_call(&run->tally, run->context, *seconds);
    return status;
}

static sluice_status call_and_verify(void *self, double *seconds) {
    correlate_row *run = self;
    int64_t voxels = run->state->bold.voxels;
    call_output out = {.counts = calloc(voxels + 1, sizeof *out.counts),
                       .map = calloc(voxels, sizeof *out.map)};
    sluice_status status = SLUICE_ERROR_MEMORY;
    if (!out.counts || !out.map)
        sluice_fail(status, "no memory for the result");
    else if ((status = time_call(run, &out, seconds)) == SLUICE_OK)
        status = verify(run, &out);
    sluice_sparse_entries_free(&out.entries);
    free(out.counts);
    free(out.map);
    return status;
}

static void compare(const correlate_row *run, json_t *row) {
    correlate_state *state = run->state;
    double seconds = get_figure(row, "seconds");
    set_figure(row, "gpairs_per_second", 1e-9 * (double)bold_pairs(&state->bold) / seconds);
    int64_t point = state->bench->point - state->points.points;
    if (run->result == RESULT_THRESHOLD)
        state->threshold_seconds[point] = seconds;
    set_figure(row, "threshold_ratio", seconds / state->threshold_seconds[point]);
    int cards = benchmark_cards_used(state->bench, row);
    int64_t entries = run->result == RESULT_DEGREE ? 0 : run->edges;
    correlate_set_floor(state, cards,
                        run->result == RESULT_CENTRALITY ? 0 : product_flops(&state->bold),
                        entries * (int64_t)(sizeof(int32_t) + sizeof(float)) +
                            state->bold.voxels * (int64_t)sizeof(int64_t),
                        row);
    correlate_compare_with_peers(state, cards > 0, row);
}

static sluice_status measure_row(void *self, sluice_context *context, json_t *row) {
    correlate_row *run = self;
    *run = (correlate_row){.state = run->state, .result = run->result, .context = context};
    sluice_context_open_cards(context);
    double first = 0;
    SLUICE_TRY(call_and_verify(run, &first));
    run->tally = (row_tally){0};
    run->preparing_seconds = 0;
    SLUICE_TRY(time_calls(call_and_verify, run, run->state->options->common.repeat, row));
    tally_set_figures(&run->tally, NAN, row);
    set_figure(row, "first_seconds", first);
    set_figure(row, "preparing_seconds", run->preparing_seconds / run->tally.calls);
    set_figure(row, "error", run->error);
    if (run->result != RESULT_CENTRALITY)
        set_count(row, "edges", run->edges);
    if (get_flag(row, "is_timing"))
        compare(run, row);
    return SLUICE_OK;
}

void correlate_begin_table(correlate_state *state) {
    static const table_column columns[] = {{"time", "seconds", CELL_DURATION},
                                           {"first", "first_seconds", CELL_DURATION},
                                           {"prepare", "preparing_seconds", CELL_DURATION},
                                           {"    edges", "edges", CELL_COUNT},
                                           {"Gpair/s", "gpairs_per_second", CELL_NUMBER},
                                           {"of thr.", "threshold_ratio", CELL_RATIO},
                                           {"floor", "floor_seconds", CELL_DURATION},
                                           {"from", "floor_of", CELL_TEXT},
                                           {"of floor", "floor_ratio", CELL_RATIO},
                                           {"FP32", "fp32_ratio", CELL_RATIO},
                                           {"TF32", "tf32_ratio", CELL_RATIO},
                                           {"NumPy", "numpy_ratio", CELL_RATIO},
                                           {"up", "bytes_to_device", CELL_BYTES},
                                           {"down", "bytes_from_device", CELL_BYTES},
                                           {"busy", "card_busy_share", CELL_PERCENT},
                                           {"card peak", "peak_device_bytes", CELL_BYTES},
                                           {"error", "error", CELL_ERROR},
                                           {0}};
    benchmark_begin_table(state->bench, columns, &state->points, strlen("centrality: "));
}

sluice_status correlate_sweep(correlate_state *state, result_kind result) {
    return benchmark_sweep(state->bench, &state->points, "result", result_names[result],
                           measure_row, &(correlate_row){.state = state, .result = result});
}
