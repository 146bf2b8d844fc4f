#include "command.h"

#include "benchmark.h"
#include "figures.h"
#include "graphs.h"
#include "parse.h"
#include "program.h"
#include "timing.h"

enum { WARM_UP_TASKS = 1000 };

typedef struct {
    benchmark_options common;
    unsigned graphs; /* a bit for each graph_kind */
    int64_t counts[MAX_LIST_ITEMS];
    int count_count;
} tasks_options;

typedef struct {
    sluice_context *context;
    graph_kind graph;
    int64_t count;
    int repeat;
} tasks_row;

static sluice_status run_once(void *self, double *seconds) {
    const tasks_row *run = self;
    return graph_run(run->context, run->graph, run->count, seconds);
}

static sluice_status measure_row(void *self, sluice_context *context, json_t *row) {
    tasks_row *run = self;
    run->context = context;
    double seconds = 0;
    SLUICE_TRY(graph_run(context, run->graph, WARM_UP_TASKS, &seconds));
    SLUICE_TRY(time_calls(run_once, run, run->repeat, row));
    if (get_flag(row, "is_timing"))
        set_figure(row, "microseconds_per_task",
                   1e6 * get_figure(row, "seconds") / (double)run->count);
    return SLUICE_OK;
}

static sluice_status run_graph(benchmark *bench, const tasks_options *options, const sweep *points,
                               graph_kind graph) {
    static const table_column columns[] = {{"time", "seconds", CELL_DURATION},
                                           {"us a task", "microseconds_per_task", CELL_NUMBER},
                                           {0}};
    benchmark_begin_problem(
        bench, json_pack("{s:s, s:s}", "title", graph_names[graph], "graph", graph_names[graph]));
    benchmark_begin_table(bench, columns, points, sizeof ", 1000000000 tasks" - 1);
    for (int p = 0; p < points->count; p++)
        for (int i = 0; i < options->count_count; i++) {
            const sweep_point *point = &points->points[p];
            tasks_row run = {
                .graph = graph, .count = options->counts[i], .repeat = options->common.repeat};
            json_t *label =
                json_sprintf("%s, %lld tasks", sweep_label(point).text, (long long)run.count);
            json_t *row = json_pack("{s:o, s:I}", "label", label, "tasks", (json_int_t)run.count);
            sluice_settings settings = sweep_settings(point);
            SLUICE_TRY(benchmark_row(bench, point, &settings, row, measure_row, &run));
        }
    return SLUICE_OK;
}

static sluice_status run_graphs(benchmark *bench, void *self) {
    const tasks_options *options = self;
    sweep points;
    SLUICE_TRY(sweep_expand(&options->common.sweep, &points));
    for (int graph = 0; graph < GRAPH_COUNT; graph++)
        if (options->graphs & 1U << graph)
            SLUICE_TRY(run_graph(bench, options, &points, graph));
    return SLUICE_OK;
}

enum { KEY_COUNT = 0x100, KEY_GRAPH };

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    tasks_options *options = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &options->common;
    else if (key == KEY_COUNT)
        require_argument(state, parse_integer_list("--count", argument, 1, MAX_LIST_ITEMS,
                                                   options->counts, &options->count_count));
    else if (key == KEY_GRAPH)
        require_argument(state, parse_choice_set("--graph", argument, graph_names, GRAPH_COUNT,
                                                 &options->graphs));
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

sluice_status tasks_command(int argc, char **argv) {
    static const struct argp_option option_table[] = {
        {"count", KEY_COUNT, "LIST", 0, "Tasks in a graph (default: 1000,10000,100000,1000000)", 0},
        {"graph", KEY_GRAPH, "LIST", 0, "independent, chain, stencil or gemm (default: all)", 0},
        {0}};
    static const struct argp_child children[] = {{.argp = &benchmark_argp}, {0}};
    static const struct argp parser = {
        .options = option_table,
        .parser = parse_option,
        .doc = "Measures the cost of scheduling a task with an empty body, on the CPU unless "
               "--devices is given.\v"
               "Example:\n"
               "  sluice-bench tasks --count 1000 --graph chain,stencil --repeat 1",
        .children = children};
    static const workload tasks = {.name = "tasks",
                                   .metric = {"microseconds_per_task", "microseconds a task"},
                                   .run = run_graphs};
    tasks_options options = {.common.sweep.default_devices = "cpu",
                             .graphs = (1U << GRAPH_COUNT) - 1,
                             .counts = {1000, 10000, 100000, 1000000},
                             .count_count = 4};
    SLUICE_TRY(parse_arguments(&parser, argc, argv, &options));
    return benchmark_run(&tasks, &options.common, &options);
}
