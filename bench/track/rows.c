#include "rows.h"

#include "cleanup.h"
#include "figures.h"
#include "program.h"
#include "tally.h"
#include "timing.h"
#include "units.h"

#include <sluice/monitor.h>
#include <string.h>

enum { MAX_COLUMNS = 24 };

static const stage *const stages[STAGE_COUNT] = {&fibres_stage, &track_stage, &parcellate_stage};

typedef struct {
    track_state *state;
    const stage *work;
    sluice_context *context;
    json_t *row;
    row_tally tally;
} stage_row;

static sluice_status run_once(void *self, double *seconds) {
    stage_row *run = self;
    if (run->state->options.whole_commands)
        return run->work->command(run->state, run->row, seconds);
    sluice_context_open_cards(run->context);
    sluice_context_reset_counters(run->context);
    SLUICE_TRY(run->work->call(run->state, run->context, run->row, seconds));
    tally_call(&run->tally, run->context, *seconds);
    return SLUICE_OK;
}

static void set_rates(const track_state *state, json_t *row) {
    static const char *const counts[] = {"voxels", "streamlines", "steps", "kilometres"};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        short_text key;
        snprintf(key.text, sizeof key.text, "%s_per_second", counts[i]);
        set_figure(row, key.text, get_figure(row, counts[i]) / get_figure(row, "seconds"));
    }
    if (!state->bench->machine.sets[state->bench->point->device_set].cards)
        set_figure(row, "tckgen_ratio",
                   get_figure(row, "kilometres_per_second") / state->peer_rate);
}

static sluice_status add_floor(track_state *state, json_t *row) {
    if (state->options.whole_commands)
        return whole_command_set_floor(&state->command, row);
    int cards = benchmark_cards_used(state->bench, row);
    set_floor(row,
              copy_rates_trip(&state->copies, cards, get_figure(row, "input_bytes"),
                              get_figure(row, "output_bytes")),
              cards ? "link" : "host");
    return SLUICE_OK;
}

static sluice_status measure_row(void *self, sluice_context *context, json_t *row) {
    const stage_row *common = self;
    track_state *state = common->state;
    stage_row run = {.state = state, .work = common->work, .context = context, .row = row};
    state->command.point = state->bench->point;
    SLUICE_TRY(time_calls(run_once, &run, state->options.common.repeat, row));
    if (state->options.whole_commands)
        whole_command_describe(&state->command, row);
    else
        tally_set_figures(&run.tally, NAN, row);
    if (!get_flag(row, "is_timing"))
        return SLUICE_OK;
    set_rates(state, row);
    return state->options.no_ceiling ? SLUICE_OK : add_floor(state, row);
}

static sluice_status sweep_stage(track_state *state, stage_kind kind) {
    static const table_column of_commands[] = {WHOLE_COMMAND_COLUMNS, {0}};
    static const table_column of_calls[] = {
        {"floor", "floor_seconds", CELL_DURATION},      {"up", "bytes_to_device", CELL_BYTES},
        {"down", "bytes_from_device", CELL_BYTES},      {"busy", "card_busy_share", CELL_PERCENT},
        {"card peak", "peak_device_bytes", CELL_BYTES}, {0}};
    const table_column *parts[] = {stages[kind]->columns,
                                   state->options.whole_commands ? of_commands : of_calls};
    table_column columns[MAX_COLUMNS] = {{"time", "seconds", CELL_DURATION}}, *next = columns + 1;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        for (const table_column *column = parts[i]; column->heading; column++)
            *next++ = *column;
    benchmark_begin_table(state->bench, columns, &state->points, strlen("parcellate: "));
    return benchmark_sweep(state->bench, &state->points, "stage", stage_names[kind], measure_row,
                           &(stage_row){.state = state, .work = stages[kind]});
}

static sluice_status run_untimed(track_state *state, stage_kind kind) {
    stage_row run = {.state = state, .work = stages[kind]};
    state->command.point = state->points.points;
    const sluice_settings settings = sweep_settings(state->command.point);
    SLUICE_TRY(sluice_context_create(&settings, &run.context));
    run.row = json_object();
    sluice_status status = run_once(&run, &(double){0});
    json_decref(run.row);
    return first_failure(explain(stage_names[kind], status), sluice_context_destroy(run.context));
}

sluice_status run_stage(track_state *state, stage_kind kind) {
    SLUICE_TRY(stages[kind]->prepare(state));
    if (!(state->options.stages >> kind & 1))
        return run_untimed(state, kind);
    SLUICE_TRY(sweep_stage(state, kind));
    /* A refused row leaves no result for the next stage. */
    const json_t *rows = json_object_get(state->bench->problem, "rows");
    bool is_refused = get_flag(json_array_get(rows, json_array_size(rows) - 1), "refused");
    return is_refused && state->options.stages >> kind > 1 ? run_untimed(state, kind) : SLUICE_OK;
}
