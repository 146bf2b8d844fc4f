#include "row.h"

#include "figures.h"
#include "timing.h"

#include <sluice/monitor.h>
#include <string.h>

enum { LEAST_DEFAULT_TILE = 64, MOST_DEFAULT_TILE = 16384, MOST_DEFAULT_MOVERS = 16 };
enum { LEAST_DEFAULT_BUDGET = 64 * MIB };

static void append(sweep_list *list, int64_t value) {
    list->values[list->count++] = value;
}

static void choose_default_lists(const gemm_state *state, sweep_list *lists) {
    int64_t tile = MOST_DEFAULT_TILE;
    while (tile > shape_longest_edge(&state->shape) / 2)
        tile /= 2;
    for (int64_t edge = most(tile / 4, LEAST_DEFAULT_TILE); edge <= tile; edge *= 2)
        append(&lists[SWEEP_TILE], edge);
    if (!machine_has_any_card(&state->bench->machine))
        return;
    lists[SWEEP_STREAMS] = default_streams;
    for (int movers = 2; movers <= least(state->bench->machine.cores, MOST_DEFAULT_MOVERS);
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
    state->rates = comparison_unmeasured();
    sweep_options options = state->options->common.sweep;
    bool by_default = sweep_wants_default(&options);
    if (by_default)
        choose_default_lists(state, options.lists);
    SLUICE_TRY(sweep_expand(&options, &state->points));
    if (by_default && state->bench->machine.card_count > 0 &&
        strcmp(options.device_sets[0], "auto") == 0)
        add_cards_alone(state);
    sweep_add_native(&state->options->common.sweep, state->bench->machine.card_count > 0,
                     &state->points);
    benchmark_begin_problem(state->bench, shape_describe(shape, place));
    return SLUICE_OK;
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
                     const sluice_gemm_plan *plan, json_t *row) {
    set_plan(plan, row);
    tally_set_figures(tally, shape_flops(&state->shape), row);
    comparison_set_ratios(&state->rates, &state->bench->machine, point->device_set, row);
}

sluice_status multiply_by_sluice(void *self, const sluice_blas_call *call, double *seconds) {
    double start = start_clock();
    sluice_status status =
        sluice_dgemm(self, SLUICE_ROW_MAJOR, call->trans_b, call->trans_a, call->n, call->m,
                     call->k, 1, call->b, call->ldb, call->a, call->lda, 1, call->c, call->ldc);
    *seconds = sluice_seconds() - start;
    return status;
}
