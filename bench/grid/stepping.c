#include "stepping.h"

#include "figures.h"
#include "floor.h"
#include "parse.h"
#include "program.h"
#include "units.h"

#include <sizes.h>

enum { KEY_SHARE = 0x180, KEY_NO_PEERS, KEY_NO_CEILING };

static const struct argp_option option_table[] = {
    {"share", KEY_SHARE, "S", 0, "Every row's budget on a card, as a share of the state", 1},
    {.doc = "What it is compared with:", .group = 2},
    {"no-peers", KEY_NO_PEERS, NULL, 0, "Leave out the peer", 0},
    {"no-ceiling", KEY_NO_CEILING, NULL, 0, "Leave out the copy rates and the floors", 0},
    {0}};

static sluice_status parse_share(const char *text, double *share) {
    SLUICE_TRY(parse_real("--share", text, share));
    return *share > 0 && *share <= 1
               ? SLUICE_OK
               : REFUSAL("--share is '%s'; give a share of the state above 0, up to 1", text);
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    stepping_options *options = state->input;
    bool has_budgets = options->common.sweep.lists[SWEEP_DEVICE_MEMORY].count > 0;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &options->common;
    else if (key == KEY_SHARE)
        require_argument(state, parse_share(text, &options->share));
    else if (key == KEY_NO_PEERS)
        options->no_peers = true;
    else if (key == KEY_NO_CEILING)
        options->no_ceiling = true;
    else if (key == ARGP_KEY_END && options->share > 0 && has_budgets)
        REFUSE_ARGUMENTS(state, "give --share or --device-memory, not both");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp_child children[] = {{.argp = &benchmark_argp}, {0}};
const struct argp stepping_argp = {
    .options = option_table, .parser = parse_option, .children = children};

static sluice_status choose_points(stepping *model) {
    sweep_options lists = model->options->common.sweep;
    bool has_card = machine_has_any_card(&model->bench->machine);
    if (sweep_wants_default(&lists) && has_card)
        lists.lists[SWEEP_STREAMS] = default_streams;
    SLUICE_TRY(sweep_expand(&lists, &model->points));
    if (model->options->share == 0)
        return SLUICE_OK;
    if (!has_card)
        return REFUSAL("--share is a budget on a card, and there is none; leave it out");
    int64_t budget = (int64_t)(model->options->share * (double)(model->cell_bytes * model->cells));
    int64_t unit = budget >= GIB ? MIB : KIB;
    for (int i = 0; i < model->points.count; i++)
        model->points.points[i].values[SWEEP_DEVICE_MEMORY] = most(budget / unit, 1) * unit;
    return SLUICE_OK;
}

sluice_status stepping_prepare(stepping *model) {
    model->rates = copy_rates_unmeasured();
    model->peer_rate = NAN;
    SLUICE_TRY(choose_points(model));
    return model->options->no_ceiling ? SLUICE_OK : copy_rates_measure(model->bench, &model->rates);
}

static void set_step_figure(const stepping *model, json_t *row, const char *name, double value) {
    short_text key;
    snprintf(key.text, sizeof key.text, "%s_%s", model->step_name, name);
    set_figure(row, key.text, value);
}

/* A state that stays on a card sends nothing up, so it is the card's tasks that tell. */
void stepping_set_figures(const stepping *model, const row_tally *tally, double steps,
                          json_t *row) {
    tally_set_figures(tally, NAN, row);
    set_step_figure(model, row, "bytes_to_device", get_figure(row, "bytes_to_device") / steps);
    set_step_figure(model, row, "bytes_from_device", get_figure(row, "bytes_from_device") / steps);
    if (!get_flag(row, "is_timing"))
        return;
    const benchmark *bench = model->bench;
    double seconds = get_figure(row, "seconds"), work = steps * (double)model->cells;
    set_step_figure(model, row, "ms", 1e3 * seconds / steps);
    set_figure(row, bench->metric->key, 1e-9 * work / seconds);
    set_figure(row, "peer_ratio", 1e-9 * work / seconds / model->peer_rate);
    set_figure(row, "least_bytes", 2 * (double)model->cell_bytes * work);
    uint32_t cards = bench->machine.sets[bench->point->device_set].cards;
    floor_set_figures(&model->rates, tally->card_busy_seconds > 0 ? __builtin_popcount(cards) : 0,
                      0, 0, row);
    set_step_figure(model, row, "floor_ms", 1e3 * get_figure(row, "floor_seconds") / steps);
}

sluice_status stepping_sweep(stepping *model, const table_column *columns, row_function *measure,
                             void *self) {
    benchmark_begin_table(model->bench, columns, &model->points, 0);
    for (int i = 0; i < model->points.count; i++) {
        const sweep_point *point = &model->points.points[i];
        sluice_settings settings = sweep_settings(point);
        SLUICE_TRY(benchmark_row(model->bench, point, &settings, json_object(), measure, self));
    }
    benchmark_name_winner(model->bench, 0);
    return SLUICE_OK;
}
