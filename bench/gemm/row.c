#include "row.h"

#include "ceiling.h"
#include "figures.h"
#include "timing.h"

#include <sluice/monitor.h>
#include <string.h>

enum { LEAST_DEFAULT_TILE = 64, MOST_DEFAULT_TILE = 16384, MOST_DEFAULT_MOVERS = 16 };
enum { MIB = 1 << 20, LEAST_DEFAULT_BUDGET = 64 * MIB };

bool has_any_card(const gemm_state *state) {
    const machine *found = &state->bench->machine;
    for (int set = 0; set < state->options->common.sweep.device_set_count; set++)
        if (found->sets[set].has_sim)
            return true;
    return found->card_count > 0;
}

static void append(sweep_list *list, int64_t value) {
    list->values[list->count++] = value;
}

static void choose_default_lists(const gemm_state *state, sweep_list *lists) {
    int64_t tile = MOST_DEFAULT_TILE;
    while (tile > shape_longest_edge(&state->shape) / 2)
        tile /= 2;
    for (int64_t edge = larger(tile / 4, LEAST_DEFAULT_TILE); edge <= tile; edge *= 2)
        append(&lists[SWEEP_TILE], edge);
    if (!has_any_card(state))
        return;
    lists[SWEEP_STREAMS] = (sweep_list){{0, 1, 2, 4, 8}, 5};
    for (int movers = 2; movers <= smaller(state->bench->machine.cores, MOST_DEFAULT_MOVERS);
         movers *= 2)
        append(&lists[SWEEP_MOVERS], movers);
    for (int share = 12; share >= 3; share /= 4) {
        int64_t budget = shape_total_bytes(&state->shape) / share / MIB * MIB;
        if (budget >= LEAST_DEFAULT_BUDGET)
            append(&lists[SWEEP_DEVICE_MEMORY], budget);
    }
}

/* Shows whether "auto" gains by giving the CPU a share. It has the cards of the first set. */
static void add_cards_alone(gemm_state *state) {
    const machine *found = &state->bench->machine;
    size_t used = 0;
    for (int i = 0; i < found->card_count; i++)
        used += snprintf(state->cards_alone + used, sizeof state->cards_alone - used, "%scuda:%d",
                         i ? "," : "", found->cards[i]);
    sweep_point point = state->points.points[0];
    point.devices = state->cards_alone;
    state->points.points[state->points.count++] = point;
}

sluice_status begin_problem(gemm_state *state, const gemm_shape *shape, const char *place) {
    state->shape = *shape;
    state->cpu_ceiling = state->pinned_peer = state->malloc_peer = NAN;
    sweep_options options = state->options->common.sweep;
    bool by_default = sweep_wants_default(&options);
    if (by_default)
        choose_default_lists(state, options.lists);
    SLUICE_TRY(sweep_expand(&options, &state->points));
    if (by_default && state->bench->machine.card_count > 0 &&
        strcmp(options.device_sets[0], "auto") == 0)
        add_cards_alone(state);
    benchmark_begin_problem(state->bench, shape_describe(shape, place));
    return SLUICE_OK;
}

void tally_call(row_tally *tally, sluice_context *context, double seconds) {
    sluice_totals totals = sluice_context_totals(context);
    tally->calls++;
    tally->seconds += seconds;
    tally->flops += totals.flops;
    tally->bytes_to_device += (double)totals.bytes_to_device;
    tally->bytes_from_device += (double)totals.bytes_from_device;
    tally->bytes_read += (double)totals.bytes_read;
    tally->peak_device_bytes = larger(tally->peak_device_bytes, totals.peak_device_bytes);
    tally->peak_host_bytes = larger(tally->peak_host_bytes, totals.peak_host_bytes);
    for (int i = 0; i < sluice_device_count(context); i++) {
        sluice_device_info device = sluice_device_describe(context, i);
        if (device.kind == SLUICE_CPU) {
            tally->cpu_flops += device.counters.flops;
        } else if (device.computes) {
            tally->card_busy_seconds += device.counters.busy_seconds;
            tally->card_seconds += seconds;
        }
    }
}

static void set_plan(const sluice_gemm_plan *plan, json_t *row) {
    static const char *const orders[] = {
        [SLUICE_BY_SHELLS] = "shells", [SLUICE_BY_ROWS] = "rows", [SLUICE_BY_COLUMNS] = "columns"};
    json_t *described =
        json_pack("{s:s, s:i}", "order", orders[plan->order], "streams", plan->streams);
    set_count(described, "block_rows", plan->block_rows);
    set_count(described, "block_columns", plan->block_columns);
    set_count(described, "panel_depth", plan->panel_depth);
    set_figure(described, "cpu_share", plan->cpu_share);
    set_figure(described, "predicted_seconds", plan->seconds);
    json_object_set_new(row, "plan", described);
    char streams[16] = "";
    if (plan->devices > 1) /* device 0 is the CPU, which has none */
        snprintf(streams, sizeof streams, " s%d", plan->streams);
    json_object_set_new(row, "plan_text",
                        json_sprintf("%lldx%lldx%lld %s%s", (long long)plan->block_rows,
                                     (long long)plan->block_columns, (long long)plan->panel_depth,
                                     orders[plan->order], streams));
}

void row_set_figures(const gemm_state *state, const sweep_point *point, const row_tally *tally,
                     json_t *row) {
    set_plan(&tally->plan, row);
    set_count(row, "bytes_to_device", llround(tally->bytes_to_device / tally->calls));
    set_count(row, "bytes_from_device", llround(tally->bytes_from_device / tally->calls));
    set_count(row, "peak_device_bytes", tally->peak_device_bytes);
    set_count(row, "peak_host_bytes", tally->peak_host_bytes);
    set_figure(row, "cpu_flop_share", tally->cpu_flops / tally->flops);
    if (!get_flag(row, "is_timing"))
        return;
    double rate = shape_teraflops(&state->shape, get_figure(row, "seconds"));
    set_figure(row, "tflops", rate);
    set_figure(row, "ceiling_share", rate / ceiling_of_set(state, point->device_set));
    if (tally->card_seconds == 0)
        return;
    set_figure(row, "upload_gbps", 1e-9 * tally->bytes_to_device / tally->seconds);
    set_figure(row, "download_gbps", 1e-9 * tally->bytes_from_device / tally->seconds);
    set_figure(row, "card_busy_share", tally->card_busy_seconds / tally->card_seconds);
}

sluice_status multiply_by_sluice(void *self, const gemm_call *call, double *seconds) {
    const gemm_shape *shape = &call->shape;
    double start = start_clock();
    sluice_status status =
        sluice_dgemm(self, SLUICE_ROW_MAJOR, shape_transpose(shape, A), shape_transpose(shape, B),
                     shape->m, shape->n, shape->k, 1, call->data[A], call->strides[A],
                     call->data[B], call->strides[B], 1, call->data[C], call->strides[C]);
    *seconds = sluice_seconds() - start;
    return status;
}
