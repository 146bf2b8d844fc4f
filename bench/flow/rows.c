#include "figures.h"
#include "state.h"
#include "timing.h"

#include <out_of_memory.h>
#include <sluice/flow_cells.h>
#include <sluice/monitor.h>
#include <stdlib.h>

/* So that the devices and the time step are those of a long run. */
static const double long_duration = 1000;

typedef struct {
    flow_state *state;
    sluice_context *context;
    json_t *row;
    row_tally tally;
    double simulated; /* the time that a call's timed steps cover */
} flow_row;

static sluice_status verify(const flow_row *run, sluice_flow *flow) {
    sluice_flow_measures fluid;
    SLUICE_TRY(sluice_flow_measure(flow, &fluid));
    SLUICE_TRY(check_fluid(run->state, &fluid, run->row));
    if (!run->state->setup.cells)
        return SLUICE_OK;
    sluice_cell_measures *cells = calloc(run->state->cells.count, sizeof *cells);
    sluice_status status =
        cells ? sluice_flow_read_cells(flow, NULL, NULL, cells) : out_of_memory();
    if (status == SLUICE_OK)
        status = check_cells(run->state, cells, run->row);
    free(cells);
    return status;
}

static void describe(sluice_flow *flow, json_t *row) {
    sluice_flow_plan plan = sluice_flow_describe(flow);
    json_object_update_new(
        row,
        json_pack("{s:I, s:I, s:b, s:s, s:s}", "state_bytes", (json_int_t)plan.bytes, "slab_planes",
                  (json_int_t)plan.slab_planes, "streamed", plan.streams, "step_limit", plan.limit,
                  "viscosity", sluice_flow_now(flow).implicit ? "implicit" : "explicit"));
}

static sluice_status time_flow(flow_row *run, sluice_flow *flow, double made_at, double *seconds) {
    SLUICE_TRY(sluice_flow_advance(flow, WARM_UP_STEPS, INFINITY));
    if (get_flag(run->row, "is_timing"))
        set_figure(run->row, "set_up_seconds", sluice_seconds() - made_at);
    double first_time = sluice_flow_now(flow).time;
    sluice_context_reset_counters(run->context);
    double start = start_clock();
    SLUICE_TRY(sluice_flow_advance(flow, run->state->options.steps, INFINITY));
    *seconds = sluice_seconds() - start;
    tally_call(&run->tally, run->context, *seconds);
    run->simulated = sluice_flow_now(flow).time - first_time;
    describe(flow, run->row);
    return verify(run, flow);
}

static sluice_status call_flow(void *self, double *seconds) {
    flow_row *run = self;
    sluice_flow *flow = NULL;
    double made_at = sluice_seconds();
    SLUICE_TRY(sluice_flow_create(run->context, &run->state->setup, long_duration, &flow));
    sluice_status status = time_flow(run, flow, made_at, seconds);
    sluice_flow_destroy(flow);
    return status;
}

static sluice_status measure_row(void *self, sluice_context *context, json_t *row) {
    flow_state *state = self;
    flow_row run = {.state = state, .context = context, .row = row};
    sluice_context_open_cards(context);
    SLUICE_TRY(time_calls(call_flow, &run, state->options.shared.common.repeat, row));
    double steps = (double)state->options.steps;
    stepping_set_figures(&state->model, &run.tally, steps, row);
    set_figure(row, "time_step", run.simulated / steps);
    if (state->setup.cells && get_flag(row, "is_timing"))
        set_figure(row, "simulated_ms_per_hour", 3600 * run.simulated / get_figure(row, "seconds"));
    return SLUICE_OK;
}

/* clang-format off */
#define COLUMNS(...)                                                                               \
    {{"ms/step", "step_ms", CELL_NUMBER},                                                          \
     {"Gcell-step/s", "gcell_steps_per_second", CELL_NUMBER},                                      \
     {"floor ms", "step_floor_ms", CELL_NUMBER},                                                   \
     {"from", "floor_of", CELL_TEXT},                                                              \
     {"of floor", "floor_ratio", CELL_RATIO},                                                      \
     __VA_ARGS__,                                                                                  \
     {"divergence", "divergence", CELL_ERROR},                                                     \
     {"slab", "slab_planes", CELL_COUNT},                                                          \
     {"up/step", "step_bytes_to_device", CELL_BYTES},                                              \
     {"down/step", "step_bytes_from_device", CELL_BYTES},                                          \
     {"busy", "card_busy_share", CELL_PERCENT},                                                    \
     {"card peak", "peak_device_bytes", CELL_BYTES},                                               \
     {"set-up", "set_up_seconds", CELL_DURATION},                                                  \
     {0}}
/* clang-format on */

sluice_status sweep_steps(flow_state *state) {
    static const table_column of_vortex[] =
        COLUMNS({"peer", "peer_ratio", CELL_RATIO}, {"time step", "time_step", CELL_ERROR},
                {"energy", "energy_error", CELL_ERROR});
    static const table_column of_cells[] =
        COLUMNS({"time step, ms", "time_step", CELL_ERROR}, {"viscosity", "viscosity", CELL_TEXT},
                {"ms an hour", "simulated_ms_per_hour", CELL_NUMBER},
                {"area", "area_error", CELL_ERROR}, {"volume", "volume_error", CELL_ERROR});
    return stepping_sweep(&state->model, state->setup.cells ? of_cells : of_vortex, measure_row,
                          state);
}
