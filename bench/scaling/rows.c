#include "rows.h"

#include "figures.h"
#include "pdgemm/product.h"
#include "spreading.h"
#include "units.h"

#include <string.h>

static const table_column columns[] = {{"size                 ", "size_text", CELL_TEXT},
                                       {"time", "seconds", CELL_DURATION},
                                       {"rate        ", "rate_text", CELL_TEXT},
                                       {"speed-up", "speedup", CELL_RATIO},
                                       {"efficiency", "efficiency", CELL_PERCENT},
                                       {"of alone", "alone_share", CELL_PERCENT},
                                       {"sent", "bytes_sent", CELL_BYTES},
                                       {"of formula", "sent_ratio", CELL_RATIO},
                                       {"up", "bytes_to_device", CELL_BYTES},
                                       {"down", "bytes_from_device", CELL_BYTES},
                                       {"of formula", "link_ratio", CELL_RATIO},
                                       {"error", "error", CELL_ERROR},
                                       {0}};

typedef struct {
    benchmark *bench;
    const sweep_point *point;
    const blacs_calls *blacs; /* if the kind uses it */
    scaled_problem *problem;
    double alone_rate, single_rate;
    int count; /* of the ranks in the present row */
    trial trial;
} scaling_run;

json_t *scaling_row(const char *name, int count, problem_size size) {
    json_t *edges = json_array();
    for (int axis = 0; axis < size.rank; axis++)
        json_array_append_new(edges, json_integer(size.edges[axis]));
    return json_pack("{s:o, s:s, s:i, s:o, s:s}", "label", json_sprintf("%s, %d", name, count),
                     "series", name, "ranks", count, "size", edges, "size_text",
                     format_shape(size.rank, size.edges).text);
}

void scaling_set_rate(const scaled_kind *kind, problem_size size, double seconds, json_t *row) {
    double rate = kind->work(size) / seconds;
    set_figure(row, "rate", rate);
    json_object_set_new(row, "rate_text", json_string(format_rate(rate, kind->unit).text));
}

static sluice_status measure_trial(void *self, sluice_context *context, json_t *row) {
    scaling_run *run = self;
    const scaled_kind *kind = run->problem->kind;
    run->trial.context = context;
    SLUICE_TRY(kind->measure(&run->trial, row));
    if (get_flag(row, "is_timing"))
        scaling_set_rate(kind, run->trial.size, get_figure(row, "seconds"), row);
    return SLUICE_OK;
}

static void compare_with_formulas(const scaling_run *run, json_t *row) {
    scaled_problem *problem = run->problem;
    traffic expected = problem->kind->traffic(run->trial.size, run->count);
    double crossed = get_figure(row, "bytes_to_device") + get_figure(row, "bytes_from_device");
    set_figure(row, "sent_ratio", get_figure(row, "bytes_sent") / expected.sent);
    if (crossed > 0)
        set_figure(row, "link_ratio", crossed / (expected.up + expected.down));
    problem->sent_miss = fmax(problem->sent_miss, fabs(get_figure(row, "sent_ratio") - 1));
    problem->link_miss = fmax(problem->link_miss, fabs(get_figure(row, "link_ratio") - 1));
}

/* With one card, so that it can stand for one of a cluster's. */
static sluice_status measure_alone(void *self, sluice_context *unused, json_t *row) {
    (void)unused;
    scaling_run *run = self;
    const machine *found = &run->bench->machine;
    sluice_settings settings = sweep_settings(run->point);
    short_text card;
    snprintf(card.text, sizeof card.text, "cuda:%d", found->cards[0]);
    if (found->card_count > 0)
        settings.devices = card.text;
    SLUICE_TRY(benchmark_measure_alone(run->bench, settings, row, measure_trial, run));
    compare_with_formulas(run, row);
    run->alone_rate = get_figure(row, "rate");
    run->problem->alone_seconds = run->problem->kind->work(run->trial.size) / run->alone_rate;
    return SLUICE_OK;
}

static sluice_status measure_as_member(scaling_run *run, json_t *row) {
    SLUICE_TRY(run->blacs
                   ? measure_trial(run, NULL, row)
                   : measure_in_context(sweep_settings(run->point), row, measure_trial, run));
    compare_with_formulas(run, row);
    double rate = get_figure(row, "rate");
    if (run->count == 1)
        run->single_rate = rate;
    set_figure(row, "speedup", rate / run->single_rate);
    set_figure(row, "efficiency", rate / run->single_rate / run->count);
    set_figure(row, "alone_share", rate / run->alone_rate);
    return SLUICE_OK;
}

static sluice_status measure_on_first_ranks(void *self, sluice_context *unused, json_t *row) {
    (void)unused;
    scaling_run *run = self;
    sluice_ranks *all = run->bench->ranks;
    bool is_member = sluice_ranks_index(all) < run->count;
    cyclic_layout layout = cyclic_squarest(run->count, DEFAULT_BLOCK);
    SLUICE_TRY(sluice_ranks_split(all, is_member, &run->trial.ranks));
    run->trial.blacs = run->blacs;
    if (run->blacs)
        run->blacs->open_grid(&layout);
    if (is_member)
        SLUICE_TRY(measure_as_member(run, row));
    SLUICE_TRY(sluice_ranks_agree(all, SLUICE_OK));
    if (run->blacs)
        run->blacs->close_grid();
    sluice_ranks_destroy(run->trial.ranks);
    return SLUICE_OK;
}

static sluice_status add_row(scaling_run *run, const char *series, int count, problem_size size,
                             row_function *measure) {
    run->count = count;
    run->trial = (trial){.size = size, .repeat = run->bench->options->repeat};
    return benchmark_row(run->bench, run->point, NULL, scaling_row(series, count, size), measure,
                         run);
}

static int next_count(int count, int all) {
    return count < all && 2 * count > all ? all : 2 * count;
}

sluice_status scaling_measure(benchmark *bench, const sweep_point *point, const blacs_calls *blacs,
                              scaled_problem *problem) {
    const scaled_kind *kind = problem->kind;
    scaling_run run = {bench, point, kind->uses_blacs ? blacs : NULL, .problem = problem};
    problem->sent_miss = problem->link_miss = NAN;
    benchmark_begin_problem(bench, json_pack("{s:s++, s:s, s:s}", "title", kind->name, ": ",
                                             kind->what, "kind", kind->name, "unit", kind->unit));
    benchmark_begin_plain_table(bench, columns, strlen("strong, 1024"));
    SLUICE_TRY(add_row(&run, "alone", 1, problem->size, measure_alone));
    int all = sluice_ranks_count(bench->ranks);
    for (int count = 1; count <= all; count = next_count(count, all))
        SLUICE_TRY(add_row(&run, "strong", count, problem->size, measure_on_first_ranks));
    for (int count = 2; count <= all; count = next_count(count, all))
        SLUICE_TRY(
            add_row(&run, "weak", count, kind->grow(problem->size, count), measure_on_first_ranks));
    if (run.blacs)
        sluice_context_trim(blacs->context());
    return SLUICE_OK;
}
