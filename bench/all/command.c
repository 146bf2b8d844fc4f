#include "command.h"

#include "benchmark.h"
#include "child.h"
#include "figures.h"
#include "headline.h"
#include "program.h"

#include <errno.h>
#include <string.h>

enum { MOST_WORDS = 8, DEFAULT_REPEAT = 3 };

/* Each workload picks its size for the machine. */
static const struct {
    const char *name;
    const char *always[MOST_WORDS], *with_card[MOST_WORDS];
} headlines[] = {{"gemm", {0}, {"--size=32768", "--peer-block=8192"}},
                 {"blas", {"--routine=potrf"}, {"--size=32768"}},
                 {"chain", {0}, {0}},
#if BENCH_SCALAPACK
                 {"pdgemm", {"--math=native"}, {"--peers=nvblas"}},
#endif
                 {"poisson", {0}, {"--size=1024"}},
                 {"fft", {0}, {0}},
                 {"correlate", {"--results=threshold"}, {0}},
                 {"track", {"--stages=track"}, {0}},
                 {"heal", {0}, {0}},
                 {"flow", {0}, {0}},
                 {"latency", {"--lanes=1", "--mode=partition", "--bulk=on"}, {"--frames=10000"}},
                 {"tasks", {"--devices=cpu", "--graph=gemm", "--count=1000000"}, {0}}};
enum { HEADLINE_COUNT = COUNT_OF(headlines) };

typedef struct {
    benchmark_options common;
    unsigned chosen; /* a bit for each headline */
} all_options;

static const char **append_words(const char **end, const char *const *words) {
    while (*words)
        *end++ = *words++;
    return end;
}

/* A process of its own gives each workload all of the memory, and spares the others its failure. */
static json_t *measure_headline(benchmark *bench, int index) {
    char repeat[32];
    snprintf(repeat, sizeof repeat, "--repeat=%d",
             bench->options->repeat ? bench->options->repeat : DEFAULT_REPEAT);
    const char *arguments[3 * MOST_WORDS] = {0};
    const char **end =
        append_words(arguments, (const char *[]){program_invocation_name, headlines[index].name,
                                                 "--no-sweep", "--json", repeat, NULL});
    end = append_words(end, headlines[index].always);
    if (bench->machine.card_count > 0)
        append_words(end, headlines[index].with_card);
    json_t *document = NULL, *row = json_pack("{s:s}", "label", headlines[index].name);
    if (child_run(arguments, &document) == SLUICE_OK)
        headline_from_document(document, row);
    else
        benchmark_note_failure(bench, row);
    if (document)
        json_object_set_new(row, "document", document);
    return row;
}

static sluice_status run_headlines(benchmark *bench, void *self) {
    static const table_column columns[] = {{"time", "seconds", CELL_DURATION},
                                           {"figure", "figure", CELL_NUMBER},
                                           {"unit               ", "unit", CELL_TEXT},
                                           {"of limit", "limit_share", CELL_PERCENT},
                                           {"over peer", "peer_ratio", CELL_RATIO},
                                           {"fastest peer             ", "peer", CELL_TEXT},
                                           {0}};
    const all_options *options = self;
    json_t *rows = json_array();
    for (int i = 0; i < HEADLINE_COUNT; i++)
        if (options->chosen >> i & 1)
            json_array_append_new(rows, measure_headline(bench, i));
    benchmark_begin_problem(bench, json_pack("{s:s}", "title", "headlines"));
    json_object_set_new(bench->problem, "rows", rows);
    benchmark_begin_plain_table(bench, columns, strlen("correlate"));
    for (size_t i = 0; i < json_array_size(rows); i++)
        table_print_row(&bench->table, json_array_get(rows, i));
    return SLUICE_OK;
}

enum { KEY_WORKLOADS = 0x100 };

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    all_options *options = state->input;
    const char *names[HEADLINE_COUNT];
    for (int i = 0; i < HEADLINE_COUNT; i++)
        names[i] = headlines[i].name;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &options->common;
    else if (key == KEY_WORKLOADS)
        require_argument(state, parse_choice_set("--workloads", argument, names, HEADLINE_COUNT,
                                                 &options->chosen));
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

sluice_status all_command(int argc, char **argv) {
    static const struct argp_option option_table[] = {
        {"workloads", KEY_WORKLOADS, "LIST", 0, "Only these, such as gemm,fft", 0}, {0}};
    static const struct argp_child children[] = {{.argp = &benchmark_argp}, {0}};
    static const struct argp parser = {
        .options = option_table,
        .parser = parse_option,
        .doc = "Runs each workload once, and prints one row for each: its figure, its share of the "
               "hardware's limit, and its speed over the fastest peer's."
               "\vExample:\n  sluice-bench all --workloads fft,tasks --json",
        .children = children};
    static const workload all = {
        .name = "all", .metric = {"limit_share", "of the limit"}, .run = run_headlines};
    all_options options = {.common.sweep.default_devices = "auto",
                           .chosen = (1U << HEADLINE_COUNT) - 1};
    SLUICE_TRY(parse_arguments(&parser, argc, argv, &options));
    SLUICE_TRY(benchmark_refuse_trace(&options.common));
    sweep points;
    SLUICE_TRY(sweep_expand_one(&options.common.sweep, &points));
    sweep_export(points.points);
    return benchmark_run(&all, &options.common, &options);
}
