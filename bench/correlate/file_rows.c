#include "file_rows.h"

#include "child.h"
#include "disk.h"
#include "figures.h"
#include "inputs.h"
#include "timing.h"
#include "units.h"
#include "verify.h"

#include <errno.h>
#include <libgen.h>
#include <sluice/monitor.h>
#include <sluice/results.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_OWN_WORDS = 8, FLOOR_CALLS = 3 };

typedef struct {
    const correlate_state *state;
    scratch_path program, output;
    input_files files;
    double inflating_seconds;
    const sweep_point *point;
    json_t *summary; /* of the latest child */
    double error;
    int64_t edges;
} file_row;

static sluice_status find_program(scratch_path *program) {
    char own[PATH_MAX];
    if (!realpath("/proc/self/exe", own))
        return sluice_fail(SLUICE_ERROR_IO, "cannot find this program: %s", strerror(errno));
    snprintf(program->text, sizeof program->text, "%s/sluice", dirname(own));
    if (access(program->text, X_OK) != 0)
        return sluice_fail(SLUICE_ERROR_INPUT, "--file runs %s, which is missing; build it too",
                           program->text);
    return SLUICE_OK;
}

/* `words` end with a NULL, and the row's settings follow them. */
static sluice_status time_child(file_row *run, const char *const *words, double *seconds) {
    sweep_text settings[SWEEP_ARGUMENT_COUNT];
    sweep_arguments(run->point, settings);
    const char *arguments[MAX_OWN_WORDS + SWEEP_ARGUMENT_COUNT + 3] = {run->program.text};
    int count = 1;
    while (*words)
        arguments[count++] = *words++;
    for (int i = 0; i < SWEEP_ARGUMENT_COUNT; i++)
        arguments[count++] = settings[i].text;
    arguments[count] = "--json";
    json_decref(run->summary);
    double start = start_clock();
    sluice_status status = child_run(arguments, &run->summary);
    *seconds = sluice_seconds() - start;
    return status;
}

static sluice_status verify_matrix(file_row *run, const sluice_csr *stored) {
    const correlate_state *state = run->state;
    if (stored->form.rows != state->bold.voxels)
        return sluice_fail(SLUICE_ERROR_DEVICE, "wrong result: it has %lld rows",
                           (long long)stored->form.rows);
    run->edges = stored->indptr[stored->form.rows];
    sluice_sparse_entries entries = {.indices = calloc(run->edges + 1, sizeof *entries.indices),
                                     .data = calloc(run->edges + 1, sizeof *entries.data),
                                     .count = run->edges};
    sluice_status status = entries.indices && entries.data
                               ? sluice_csr_read(stored, 0, stored->form.rows, entries.indices,
                                                 SLUICE_F32, entries.data)
                               : sluice_fail(SLUICE_ERROR_MEMORY, "no memory to read the result");
    if (status == SLUICE_OK)
        status = verify_upper(&state->sample, &(csr_matrix){stored->indptr, &entries},
                              state->threshold, &run->error);
    free(entries.indices);
    free(entries.data);
    return status;
}

static sluice_status verify_output(file_row *run) {
    sluice_input *input = NULL;
    sluice_csr stored;
    SLUICE_TRY(sluice_input_open(run->output.text, NULL, &input));
    sluice_status status = sluice_csr_open(input, "/matrix", &stored);
    sluice_input_close(input);
    if (status == SLUICE_OK)
        status = verify_matrix(run, &stored);
    sluice_csr_close(&stored);
    return status;
}

static sluice_status run_command(void *self, double *seconds) {
    file_row *run = self;
    const char *mask = run->files.mask.text;
    short_text threshold;
    snprintf(threshold.text, sizeof threshold.text, "--threshold=%.17g", run->state->threshold);
    const char *words[MAX_OWN_WORDS] = {"correlate", run->files.bold.text, threshold.text,
                                        "-o",        run->output.text,     *mask ? "--mask" : NULL,
                                        mask};
    unlink(run->output.text);
    SLUICE_TRY(time_child(run, words, seconds));
    return verify_output(run);
}

static int64_t size_of(const scratch_path *path) {
    struct stat facts;
    return stat(path->text, &facts) == 0 ? facts.st_size : 0;
}

static sluice_status start_up(void *self, double *seconds) {
    return time_child(self, (const char *[]){"info", NULL}, seconds);
}

static sluice_status read_input(void *self, double *seconds) {
    const file_row *run = self;
    return disk_time_cached_read(run->files.bold.text, INT64_MAX, seconds);
}

static sluice_status write_output(void *self, double *seconds) {
    const file_row *run = self;
    return disk_time_write(scratch_file("floor").text, size_of(&run->output), seconds);
}

static sluice_status measure_floor(file_row *run, json_t *row) {
    static const struct {
        const char *key;
        timed_call *call;
    } parts[] = {{"start_up_seconds", start_up},
                 {"read_seconds", read_input},
                 {"write_seconds", write_output}};
    double total = 0;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        double seconds = 0;
        SLUICE_TRY(time_median(parts[i].call, run, FLOOR_CALLS, &seconds));
        set_figure(row, parts[i].key, seconds);
        total += seconds;
    }
    set_floor(row, total, "files");
    set_figure(row, "inflating_seconds", run->inflating_seconds);
    return SLUICE_OK;
}

static void note_phases(json_t *row, json_t *phases) {
    json_t *note = json_string("");
    const char *name = NULL;
    const json_t *seconds = NULL;
    json_object_foreach(phases, name, seconds) {
        json_t *longer =
            json_sprintf("%s%s%s %s", json_string_value(note), json_string_length(note) ? ", " : "",
                         name, format_duration(json_number_value(seconds)).text);
        json_decref(note);
        note = longer;
    }
    json_object_set_new(row, "note", note);
}

static sluice_status measure_row(void *self, sluice_context *unused, json_t *row) {
    (void)unused;
    file_row *run = self;
    const correlate_state *state = run->state;
    run->error = 0;
    SLUICE_TRY(time_calls(run_command, run, state->options->common.repeat, row));
    json_object_set(row, "summary", run->summary);
    note_phases(row, json_object_get(run->summary, "phases"));
    set_count(row, "edges", run->edges);
    set_figure(row, "error", run->error);
    set_count(row, "input_bytes", size_of(&run->files.bold));
    set_count(row, "output_bytes", size_of(&run->output));
    if (!get_flag(row, "is_timing"))
        return SLUICE_OK;
    set_figure(row, "gpairs_per_second",
               1e-9 * (double)bold_pairs(&state->bold) / get_figure(row, "seconds"));
    return state->options->no_ceiling ? SLUICE_OK : measure_floor(run, row);
}

static sluice_status sweep_format(file_row *run, file_format format) {
    const correlate_state *state = run->state;
    double warming = 0;
    SLUICE_TRY(inputs_write(&state->bold, format, &run->files));
    SLUICE_TRY(read_input(run, &warming));
    run->inflating_seconds = NAN;
    if (format == FORMAT_GZIP && !state->options->no_ceiling)
        SLUICE_TRY(time_inflating(run->files.bold.text, &run->inflating_seconds));
    size_t first_row = benchmark_row_count(state->bench);
    for (int i = 0; i < state->points.count; i++) {
        run->point = &state->points.points[i];
        sluice_settings settings = sweep_settings(run->point);
        SLUICE_TRY(benchmark_row(state->bench, run->point, &settings,
                                 named_row(run->point, "format", format_names[format]), measure_row,
                                 run));
    }
    benchmark_name_winner(state->bench, first_row);
    unlink(run->files.bold.text);
    return SLUICE_OK;
}

sluice_status correlate_sweep_files(correlate_state *state) {
    static const table_column columns[] = {{"time", "seconds", CELL_DURATION},
                                           {"input", "input_bytes", CELL_BYTES},
                                           {"output", "output_bytes", CELL_BYTES},
                                           {"start-up", "start_up_seconds", CELL_DURATION},
                                           {"read", "read_seconds", CELL_DURATION},
                                           {"write", "write_seconds", CELL_DURATION},
                                           {"floor", "floor_seconds", CELL_DURATION},
                                           {"of floor", "floor_ratio", CELL_RATIO},
                                           {"inflate", "inflating_seconds", CELL_DURATION},
                                           {"error", "error", CELL_ERROR},
                                           {0}};
    file_row run = {.state = state};
    SLUICE_TRY(find_program(&run.program));
    SLUICE_TRY(scratch_create(state->options->directory));
    run.output = scratch_file("matrix.h5");
    benchmark_begin_table(state->bench, columns, &state->points, strlen("nii.gz: "));
    sluice_status status = SLUICE_OK;
    for (file_format format = 0; format < FORMAT_COUNT && status == SLUICE_OK; format++)
        if (state->options->formats >> format & 1)
            status = sweep_format(&run, format);
    json_decref(run.summary);
    scratch_remove();
    return status;
}
