#include "figures.h"
#include "state.h"
#include "timing.h"

#include <inttypes.h>
#include <out_of_memory.h>
#include <sluice/monitor.h>
#include <stdlib.h>

typedef struct {
    heal_state *state;
    sluice_context *context;
    json_t *row;
    row_tally tally;
    double least_cells;
} heal_row;

static double start_timing(heal_row *run) {
    sluice_context_reset_counters(run->context);
    return start_clock();
}

static double stop_timing(heal_row *run, double start) {
    double seconds = sluice_seconds() - start;
    tally_call(&run->tally, run->context, seconds);
    return seconds;
}

/* The warm-up differs between settings, so only the ticks that all of them make are compared. */
static sluice_status time_world(heal_row *run, sluice_tissue *world, int64_t warm_up,
                                series_row *rows, double *seconds) {
    int64_t ticks = run->state->options.ticks;
    SLUICE_TRY(sluice_tissue_advance(world, warm_up, &rows->values));
    double start = start_timing(run);
    SLUICE_TRY(sluice_tissue_advance(world, ticks, &rows[warm_up].values));
    *seconds = stop_timing(run, start);
    SLUICE_TRY(check_balance(rows, warm_up + ticks, &run->least_cells));
    return check_same_bits(&run->state->record, rows, ticks);
}

static sluice_status call_world(void *self, double *seconds) {
    heal_row *run = self;
    int64_t ticks = run->state->options.ticks;
    sluice_tissue *world = NULL;
    double start = sluice_seconds();
    SLUICE_TRY(sluice_tissue_create(run->context, run->state->worlds, ticks, &world));
    sluice_tissue_plan plan = sluice_tissue_describe(world);
    set_count(run->row, "ticks_a_trip", plan.ticks_a_trip);
    set_count(run->row, "slab_planes", plan.slab_planes);
    set_count(run->row, "world_bytes", plan.bytes);
    json_object_set_new(run->row, "streamed", json_boolean(plan.streams));
    series_row *rows = calloc(plan.ticks_a_trip + ticks, sizeof *rows);
    sluice_status status =
        rows ? time_world(run, world, plan.ticks_a_trip, rows, seconds) : out_of_memory();
    if (status == SLUICE_OK && get_flag(run->row, "is_timing"))
        set_figure(run->row, "set_up_seconds", sluice_seconds() - start - *seconds);
    free(rows);
    sluice_tissue_destroy(world);
    return status;
}

static sluice_status time_ensemble(heal_row *run, series_row *rows, double *seconds) {
    heal_state *state = run->state;
    int64_t ticks = state->options.ticks;
    SLUICE_TRY(
        sluice_tissue_run_ensemble(run->context, state->worlds, 1, 1, &rows->values, NULL, NULL));
    double start = start_timing(run);
    SLUICE_TRY(sluice_tissue_run_ensemble(run->context, state->worlds, state->world_count, ticks,
                                          &rows->values, NULL, NULL));
    *seconds = stop_timing(run, start);
    for (int64_t member = 0; member < state->world_count; member++)
        SLUICE_TRY(check_balance(rows + member * (ticks + 1), ticks + 1, &run->least_cells));
    return check_same_bits(&state->record, rows, state->world_count * (ticks + 1));
}

static sluice_status call_ensemble(void *self, double *seconds) {
    heal_row *run = self;
    series_row *rows =
        calloc(run->state->world_count * (run->state->options.ticks + 1), sizeof *rows);
    sluice_status status = rows ? time_ensemble(run, rows, seconds) : out_of_memory();
    free(rows);
    return status;
}

static sluice_status measure_row(void *self, sluice_context *context, json_t *row) {
    heal_state *state = self;
    heal_row run = {.state = state, .context = context, .row = row, .least_cells = INFINITY};
    sluice_context_open_cards(context);
    SLUICE_TRY(time_calls(state->options.members ? call_ensemble : call_world, &run,
                          state->options.shared.common.repeat, row));
    stepping_set_figures(&state->model, &run.tally,
                         (double)(state->options.ticks * state->world_count), row);
    set_count(row, "least_cells", (int64_t)run.least_cells);
    json_object_set_new(row, "checksum", json_sprintf("%016" PRIx64, state->record.checksum));
    return SLUICE_OK;
}

sluice_status sweep_ticks(heal_state *state) {
    static const table_column columns[] = {{"ms/tick", "tick_ms", CELL_NUMBER},
                                           {"Gpatch/s", "gpatches_per_second", CELL_NUMBER},
                                           {"floor ms", "tick_floor_ms", CELL_NUMBER},
                                           {"from", "floor_of", CELL_TEXT},
                                           {"of floor", "floor_ratio", CELL_RATIO},
                                           {"peer", "peer_ratio", CELL_RATIO},
                                           {"least cells", "least_cells", CELL_COUNT},
                                           {"trip", "ticks_a_trip", CELL_COUNT},
                                           {"slab", "slab_planes", CELL_COUNT},
                                           {"up/tick", "tick_bytes_to_device", CELL_BYTES},
                                           {"down/tick", "tick_bytes_from_device", CELL_BYTES},
                                           {"busy", "card_busy_share", CELL_PERCENT},
                                           {"card peak", "peak_device_bytes", CELL_BYTES},
                                           {"set-up", "set_up_seconds", CELL_DURATION},
                                           {"checksum", "checksum", CELL_TEXT},
                                           {0}};
    return stepping_sweep(&state->model, columns, measure_row, state);
}
