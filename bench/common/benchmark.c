#include "benchmark.h"

#include "cleanup.h"
#include "figures.h"
#include "launch.h"
#include "parse.h"
#include "program.h"
#include "text.h"
#include "timing.h"
#include "units.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

enum { KEY_REPEAT = 0x2100, KEY_JSON, KEY_PLOT, KEY_TRACE };

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    benchmark_options *options = state->input;
    int64_t repeat = 0;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->sweep;
        return 0;
    case KEY_REPEAT:
        require_argument(state, parse_integer("--repeat", argument, 1, MAX_REPEAT, &repeat));
        options->repeat = (int)repeat;
        return 0;
    case KEY_JSON:
        options->json = true;
        return 0;
    case KEY_PLOT:
        options->plot = argument;
        return 0;
    case KEY_TRACE:
        options->trace = argument;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_option option_table[] = {
    {.doc = "Timing and output:", .group = 4},
    {"repeat", KEY_REPEAT, "N", 0, "Timed calls a row (default: half a second's worth)", 0},
    {"json", KEY_JSON, NULL, 0, "Print one JSON object, and the table on standard error", 0},
    {"plot", KEY_PLOT, "FILE.svg", 0, "Draw the rows", 0},
    {"trace", KEY_TRACE, "FILE.json", 0,
     "Chrome trace of each row's last call: FILE.json, FILE.2.json, ...", 0},
    {0}};

static const struct argp_child children[] = {{.argp = &sweep_argp}, {0}};

const struct argp benchmark_argp = {
    .options = option_table, .parser = parse_option, .children = children};

static const char replacing_cure[] = "remove it";

static sluice_status survey(benchmark *bench) {
    json_t *devices = json_array();
    json_t *description = json_pack("{s:o}", "devices", devices);
    json_object_set_new(bench->document, "machine", description);
    SLUICE_TRY(machine_survey(&bench->options->sweep, &bench->machine, devices));
    json_t *summary =
        json_sprintf("%s, %d cores, %s", get_text(json_array_get(devices, 0), "model"),
                     bench->machine.cores, format_bytes(bench->machine.host_bytes).text);
    for (size_t i = 1; i < json_array_size(devices); i++) {
        json_t *longer = json_sprintf("%s; %s", json_string_value(summary),
                                      get_text(json_array_get(devices, i), "model"));
        json_decref(summary);
        summary = longer;
    }
    json_object_set_new(description, "summary", summary);
    fprintf(bench->table.stream, "%s\n", get_text(description, "summary"));
    fflush(bench->table.stream);
    return SLUICE_OK;
}

static sluice_status open_stream(const char *path, const char *mode, FILE **image) {
    *image = fopen(path, mode);
    return *image ? SLUICE_OK
                  : sluice_fail(SLUICE_ERROR_INPUT, "cannot create %s: %s", path, strerror(errno));
}

/* An earlier plot stays as it is, in case the run is interrupted. */
static sluice_status try_plot(const char *path) {
    FILE *image = NULL;
    SLUICE_TRY(open_stream(path, "a", &image));
    fclose(image);
    return SLUICE_OK;
}

static sluice_status save_plot(const benchmark *bench) {
    const char *path = bench->options->plot;
    FILE *image = NULL;
    SLUICE_TRY(open_stream(path, "w", &image));
    plot_write(image, bench->document, bench->metric);
    bool failed = ferror(image);
    if (fclose(image) != 0 || failed)
        return sluice_fail(SLUICE_ERROR_IO, "cannot write %s: %s", path, strerror(errno));
    return SLUICE_OK;
}

static sluice_status run_and_write(benchmark *bench, const workload *work, void *self) {
    if (sluice_ranks_index(bench->ranks) > 0)
        return work->run(bench, self);
    if (bench->options->plot)
        SLUICE_TRY(try_plot(bench->options->plot));
    sluice_status status = work->run(bench, self);
    if (status == SLUICE_OK && bench->failure_count > 0)
        status =
            sluice_fail(SLUICE_ERROR_DEVICE, "%d of the measurements failed; their notes say why",
                        bench->failure_count);
    if (status != SLUICE_OK)
        json_object_set_new(bench->document, "failure", json_text(sluice_last_error()));
    if (bench->options->json) {
        json_dumpf(bench->document, stdout, JSON_INDENT(1) | JSON_REAL_PRECISION(7));
        putchar('\n');
    }
    return bench->options->plot ? first_failure(status, save_plot(bench)) : status;
}

sluice_status benchmark_run(const workload *work, const benchmark_options *options, void *self) {
    if (!work->spreads)
        launch_keep_to_first_rank(work->name);
    SLUICE_TRY(check_replaceable(&plot_kind, options->plot, replacing_cure));
    SLUICE_TRY(check_replaceable(&trace_kind, options->trace, replacing_cure));
    FILE *nowhere = NULL;
    if (sluice_ranks_index(launch_ranks()) > 0)
        SLUICE_TRY(open_stream("/dev/null", "w", &nowhere));
    benchmark bench = {.options = options,
                       .ranks = launch_ranks(),
                       .metric = &work->metric,
                       .outlives_failures = work->outlives_failures,
                       .table.stream = nowhere         ? nowhere
                                       : options->json ? stderr
                                                       : stdout,
                       .document =
                           json_pack("{s:s, s:o, s:s, s:{}, s:[]}", "workload", work->name,
                                     "command", json_text(program_command_line()), "sluice_version",
                                     sluice_version(), "machine", "problems")};
    json_object_set_new(
        bench.document, "metric",
        json_pack("{s:s, s:s}", "key", work->metric.key, "unit", work->metric.unit));
    sluice_status status = survey(&bench);
    if (status == SLUICE_OK)
        status = run_and_write(&bench, work, self);
    json_decref(bench.document);
    if (nowhere)
        fclose(nowhere);
    return status;
}

sluice_status benchmark_refuse_trace(const benchmark_options *options) {
    return options->trace ? REFUSAL("these rows are other processes; give --trace to the command "
                                    "that a row names in --json")
                          : SLUICE_OK;
}

void benchmark_begin_problem(benchmark *bench, json_t *problem) {
    json_object_update_new(problem, json_pack("{s:[], s:[], s:[]}", "references", "rows", "best"));
    json_array_append_new(json_object_get(bench->document, "problems"), problem);
    bench->problem = problem;
    fputc('\n', bench->table.stream);
    write_plain_text(bench->table.stream, get_text(problem, "title"));
    fputc('\n', bench->table.stream);
    fflush(bench->table.stream);
}

void benchmark_add_reference(benchmark *bench, json_t *reference) {
    const plot_metric *metric = bench->metric;
    json_array_append_new(json_object_get(bench->problem, "references"), reference);
    double value = get_figure(reference, metric->key);
    short_text figure = {"-"};
    if (!isnan(value))
        snprintf(figure.text, sizeof figure.text, "%.*f", decimals_for(value), value);
    fprintf(bench->table.stream, "  %-7s  %-25s  %7s %s  %s\n", get_text(reference, "role"),
            get_text(reference, "label"), figure.text, metric->unit, get_text(reference, "note"));
    fflush(bench->table.stream);
}

void benchmark_note_failure(benchmark *bench, json_t *measurement) {
    bench->failure_count++;
    json_object_set_new(measurement, "failed", json_true());
    json_object_set_new(measurement, "note", json_text(sluice_last_error()));
}

void benchmark_begin_plain_table(benchmark *bench, const table_column *columns,
                                 size_t label_width) {
    bench->table.columns = columns;
    bench->table.label_width = (int)label_width;
    table_print_heading(&bench->table);
}

void benchmark_begin_table(benchmark *bench, const table_column *columns, const sweep *points,
                           size_t label_suffix) {
    size_t width = strlen("setting");
    for (int i = 0; i < points->count; i++) {
        size_t length = strlen(sweep_label(&points->points[i]).text) + label_suffix;
        width = length > width ? length : width;
    }
    benchmark_begin_plain_table(bench, columns, width);
}

int benchmark_cards_used(const benchmark *bench, const json_t *row) {
    uint32_t cards = bench->machine.sets[bench->point->device_set].cards;
    return get_figure(row, "bytes_to_device") > 0 ? __builtin_popcount(cards) : 0;
}

size_t benchmark_row_count(const benchmark *bench) {
    return json_array_size(json_object_get(bench->problem, "rows"));
}

/* The first row's trace has the name that was given; later ones have a number before its suffix. */
static void name_trace(benchmark *bench, char path[PATH_MAX]) {
    const char *given = bench->options->trace;
    const char *suffix = strrchr(given, '.');
    if (!suffix || strchr(suffix, '/'))
        suffix = given + strlen(given);
    if (++bench->trace_count == 1)
        snprintf(path, PATH_MAX, "%s", given);
    else
        snprintf(path, PATH_MAX, "%.*s.%d%s", (int)(suffix - given), given, bench->trace_count,
                 suffix);
}

static sluice_status name_trace_of_row(benchmark *bench, json_t *row, char path[PATH_MAX]) {
    name_trace(bench, path);
    json_object_set_new(row, "trace", json_text(path));
    return check_replaceable(&trace_kind, path, replacing_cure);
}

sluice_status measure_in_context(sluice_settings settings, json_t *row, row_function *measure,
                                 void *self) {
    sluice_context *context = NULL;
    SLUICE_TRY(sluice_context_create(&settings, &context));
    sluice_status status = measure(self, context, row);
    return first_failure(status, sluice_context_destroy(context));
}

sluice_status benchmark_row(benchmark *bench, const sweep_point *point,
                            const sluice_settings *settings, json_t *row, row_function *measure,
                            void *self) {
    bench->point = point;
    json_t *described = sweep_describe(point);
    bool automatic = json_object_size(described) == 1;
    bool is_timing = !bench->machine.sets[point->device_set].has_sim;
    json_object_update_missing_new(row, json_pack("{s:s, s:o, s:s, s:b, s:b}", "label",
                                                  sweep_label(point).text, "settings", described,
                                                  "shell", sweep_shell_line(point).text,
                                                  "automatic", automatic, "is_timing", is_timing));
    sluice_settings traced = settings ? *settings : sluice_settings_default();
    char trace[PATH_MAX];
    if (bench->options->trace) {
        traced.trace = trace;
        if (name_trace_of_row(bench, row, trace) != SLUICE_OK) {
            json_decref(row);
            return SLUICE_ERROR_INPUT;
        }
    }
    sluice_status status =
        settings ? measure_in_context(traced, row, measure, self) : measure(self, NULL, row);
    if (status == SLUICE_ERROR_INPUT && !automatic && !bench->options->sweep.no_sweep) {
        json_object_set_new(row, "refused", json_true());
        json_object_set_new(row, "note", json_text(sluice_last_error()));
    } else if (status != SLUICE_OK && bench->outlives_failures) {
        benchmark_note_failure(bench, row);
    } else if (status != SLUICE_OK) {
        sluice_fail(status, "row '%s': %s", get_text(row, "label"), sluice_last_error());
        json_decref(row);
        return status;
    } else if (!is_timing) {
        json_object_set_new(row, "note", json_string("(simulated: not a timing)"));
    }
    json_array_append_new(json_object_get(bench->problem, "rows"), row);
    table_print_row(&bench->table, row);
    return SLUICE_OK;
}

static double timed_seconds(const json_t *row) {
    return get_flag(row, "is_timing") && !get_flag(row, "failed") ? get_figure(row, "seconds")
                                                                  : NAN;
}

void benchmark_name_winner(benchmark *bench, size_t first_row) {
    const json_t *rows = json_object_get(bench->problem, "rows");
    const json_t *best = NULL;
    double least = INFINITY;
    for (size_t i = first_row; i < json_array_size(rows); i++)
        if (timed_seconds(json_array_get(rows, i)) < least) {
            best = json_array_get(rows, i);
            least = timed_seconds(best);
        }
    if (!best || json_array_size(rows) - first_row < 2)
        return;
    json_t *winner = json_pack("{s:s, s:s, s:O*}", "label", get_text(best, "label"), "shell",
                               get_text(best, "shell"), "memory", json_object_get(best, "memory"));
    const json_t *first = json_array_get(rows, first_row);
    double share = get_flag(first, "automatic") ? least / timed_seconds(first) : NAN;
    set_figure(winner, "auto_share", share);
    json_array_append_new(json_object_get(bench->problem, "best"), winner);
    fprintf(bench->table.stream, "  %s  # the best row", get_text(best, "shell"));
    if (isfinite(share))
        fprintf(bench->table.stream, "; the automatic one has %.1f%% of its rate", 100 * share);
    fputc('\n', bench->table.stream);
    fflush(bench->table.stream);
}

sluice_status benchmark_sweep(benchmark *bench, const sweep *points, const char *key,
                              const char *name, row_function *measure, void *self) {
    size_t first_row = benchmark_row_count(bench);
    for (int i = 0; i < points->count; i++) {
        const sweep_point *point = &points->points[i];
        sluice_settings settings = sweep_settings(point);
        json_t *row =
            json_pack("{s:s++, s:s}", "label", name, ": ", sweep_label(point).text, key, name);
        SLUICE_TRY(benchmark_row(bench, point, &settings, row, measure, self));
    }
    benchmark_name_winner(bench, first_row);
    return SLUICE_OK;
}
