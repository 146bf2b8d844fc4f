#include "command.h"

#include "benchmark.h"
#include "figures.h"
#include "parse.h"
#include "products.h"
#include "program.h"
#include "tally.h"
#include "timing.h"
#include "units.h"

enum { DEFAULT_CARD_EDGE = 8192, DEFAULT_CPU_EDGE = 1024, LONGEST_EDGE = 1 << 28 };

typedef struct {
    benchmark_options common;
    int64_t sizes[MAX_LIST_ITEMS];
    int size_count;
} chain_options;

static const table_column columns[] = {{"time", "seconds", CELL_DURATION},
                                       {"TFLOP/s", "tflops", CELL_NUMBER},
                                       {"blocking", "blocking_tflops", CELL_NUMBER},
                                       {"gain", "blocking_ratio", CELL_RATIO},
                                       {"up", "bytes_to_device", CELL_BYTES},
                                       {"of least", "upload_ratio", CELL_RATIO},
                                       {"down", "bytes_from_device", CELL_BYTES},
                                       {"of least", "download_ratio", CELL_RATIO},
                                       {"busy", "card_busy_share", CELL_PERCENT},
                                       {"on INT8", "int8_share", CELL_PERCENT},
                                       {"card peak", "peak_device_bytes", CELL_BYTES},
                                       {"error", "error", CELL_ERROR},
                                       {0}};

typedef struct {
    const chain *products;
    int repeat;
    chain_method *method;
    sluice_context *context;
    row_tally tally;
    double error;
} chain_row;

static sluice_status run_and_tally(void *self, double *seconds) {
    chain_row *run = self;
    SLUICE_TRY(chain_run(run->products, run->method, run->context, seconds, &run->error));
    tally_call(&run->tally, run->context, *seconds);
    return SLUICE_OK;
}

static sluice_status measure_method(chain_row run, chain_method *method, json_t *result) {
    double seconds = 0;
    run.method = method;
    SLUICE_TRY(chain_run(run.products, method, run.context, &seconds, &run.error));
    SLUICE_TRY(time_calls(run_and_tally, &run, run.repeat, result));
    tally_set_figures(&run.tally, 2 * CHAIN_LENGTH * pow((double)run.products->operands[A].rows, 3),
                      result);
    set_figure(result, "error", run.error);
    return SLUICE_OK;
}

static sluice_status measure_row(void *self, sluice_context *context, json_t *row) {
    chain_row *run = self;
    run->context = context;
    sluice_context_open_cards(context);
    json_t *blocking = json_pack("{s:O}", "is_timing", json_object_get(row, "is_timing"));
    json_object_set_new(row, "blocking", blocking);
    SLUICE_TRY(measure_method(*run, chain_by_blocking_calls, blocking));
    SLUICE_TRY(measure_method(*run, chain_asynchronously, row));
    set_figure(row, "blocking_tflops", get_figure(blocking, "tflops"));
    set_figure(row, "blocking_ratio", get_figure(row, "tflops") / get_figure(blocking, "tflops"));
    double matrix_bytes = (double)generated_bytes(&run->products->operands[A]);
    if (get_figure(row, "bytes_to_device") > 0) {
        set_figure(row, "upload_ratio", get_figure(row, "bytes_to_device") / (2 * matrix_bytes));
        set_figure(row, "download_ratio", get_figure(row, "bytes_from_device") / matrix_bytes);
    }
    return SLUICE_OK;
}

static json_t *describe(int64_t order) {
    json_int_t bytes = order * order * (int64_t)sizeof(double);
    json_t *title = json_sprintf(
        "%d products of %lld^3, f64; the least over a link is %s up and %s down", CHAIN_LENGTH,
        (long long)order, format_bytes(2 * bytes).text, format_bytes(bytes).text);
    return json_pack("{s:o, s:I, s:I, s:I}", "title", title, "n", (json_int_t)order,
                     "least_bytes_to_device", 2 * bytes, "least_bytes_from_device", bytes);
}

static sluice_status measure_size(benchmark *bench, const sweep *points, int64_t order) {
    benchmark_begin_problem(bench, describe(order));
    benchmark_begin_table(bench, columns, points, 0);
    chain products;
    sluice_status status = chain_create(order, &products);
    for (int i = 0; i < points->count && status == SLUICE_OK; i++) {
        chain_row run = {.products = &products, .repeat = bench->options->repeat};
        sluice_settings settings = sweep_settings(&points->points[i]);
        status =
            benchmark_row(bench, &points->points[i], &settings, json_object(), measure_row, &run);
    }
    chain_destroy(&products);
    benchmark_name_winner(bench, 0);
    return status;
}

static sluice_status run_workload(benchmark *bench, void *self) {
    chain_options *options = self;
    if (options->size_count == 0)
        options->sizes[options->size_count++] =
            bench->machine.card_count > 0 ? DEFAULT_CARD_EDGE : DEFAULT_CPU_EDGE;
    for (int i = 0; i < options->size_count; i++) {
        int64_t order = options->sizes[i];
        if (order > LONGEST_EDGE)
            return sluice_fail(SLUICE_ERROR_INPUT, "--size has %lld; give at most 2^28",
                               (long long)order);
        SLUICE_TRY(machine_require_room(&bench->machine,
                                        OPERAND_COUNT * order * order * (int64_t)sizeof(double),
                                        "give a smaller --size"));
    }
    sweep points;
    SLUICE_TRY(sweep_expand(&options->common.sweep, &points));
    sweep_add_native(&options->common.sweep, bench->machine.card_count > 0, &points);
    for (int i = 0; i < options->size_count; i++)
        SLUICE_TRY(measure_size(bench, &points, options->sizes[i]));
    return SLUICE_OK;
}

enum { KEY_SIZE = 0x100 };

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    chain_options *options = state->input;
    if (key == ARGP_KEY_INIT) {
        state->child_inputs[0] = &options->common;
        state->child_inputs[1] = &options->common.sweep;
    } else if (key == KEY_SIZE) {
        require_argument(state, parse_integer_list("--size", argument, 1, MAX_LIST_ITEMS,
                                                   options->sizes, &options->size_count));
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

sluice_status chain_command(int argc, char **argv) {
    static const struct argp_option option_table[] = {
        {"size", KEY_SIZE, "LIST", 0,
         "Orders of the matrices (default: 8192 with a card, else 1024)", 0},
        {0}};
    static const struct argp_child children[] = {
        {.argp = &benchmark_argp}, {.argp = &math_argp}, {0}};
    static const struct argp parser = {
        .options = option_table,
        .parser = parse_option,
        .doc = "Times ten products that each need the one before, as asynchronous calls and as "
               "blocking ones, and counts the bytes that cross the link.\v"
               "Example:\n"
               "  sluice-bench chain --size 256 --repeat 1",
        .children = children};
    static const workload chained = {.name = "chain",
                                     .metric = {"tflops", "TFLOP/s"},
                                     .run = run_workload,
                                     .outlives_failures = true};
    chain_options options = {.common.sweep.default_devices = "auto"};
    SLUICE_TRY(parse_arguments(&parser, argc, argv, &options));
    return benchmark_run(&chained, &options.common, &options);
}
