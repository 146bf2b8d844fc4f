#include "file_rows.h"

#include "figures.h"
#include "inputs.h"
#include "timing.h"
#include "units.h"
#include "verify.h"
#include "whole_command.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const correlate_state *state;
    whole_command command;
    input_files files;
    double inflating_seconds;
    double error;
    int64_t edges;
} file_row;

static sluice_status verify_matrix(file_row *run, const sluice_csr *stored) {
    const correlate_state *state = run->state;
    if (stored->form.rows != state->bold.voxels)
        return sluice_fail(SLUICE_ERROR_DEVICE, "wrong result: it has %lld rows",
                           (long long)stored->form.rows);
    run->edges = stored->indptr[stored->form.rows];
    int32_t *indices = calloc(run->edges + 1, sizeof *indices);
    float *data = calloc(run->edges + 1, sizeof *data);
    const sluice_sparse_entries entries = {.indices = indices, .data = data, .count = run->edges};
    sluice_status status =
        indices && data ? sluice_csr_read(stored, 0, stored->form.rows, indices, SLUICE_F32, data)
                        : sluice_fail(SLUICE_ERROR_MEMORY, "no memory to read the result");
    if (status == SLUICE_OK)
        status = verify_upper(&state->sample, &(csr_matrix){stored->indptr, &entries, NULL},
                              state->threshold, &run->error);
    free(indices);
    free(data);
    return status;
}

static sluice_status run_command(void *self, double *seconds) {
    file_row *run = self;
    const char *mask = run->files.mask.text;
    short_text threshold;
    snprintf(threshold.text, sizeof threshold.text, "--threshold=%.17g", run->state->threshold);
    const char *options[] = {threshold.text, *mask ? "--mask" : NULL, mask, NULL};
    SLUICE_TRY(whole_command_time(&run->command, "correlate", options, seconds));
    sluice_csr stored;
    SLUICE_TRY(whole_command_open_matrix(&run->command, &stored));
    sluice_status status = verify_matrix(run, &stored);
    sluice_csr_close(&stored);
    return status;
}

static sluice_status measure_row(void *self, sluice_context *unused, json_t *row) {
    (void)unused;
    file_row *run = self;
    const correlate_state *state = run->state;
    run->error = 0;
    run->command.point = state->bench->point;
    SLUICE_TRY(time_calls(run_command, run, state->options->common.repeat, row));
    whole_command_describe(&run->command, row);
    set_count(row, "edges", run->edges);
    set_figure(row, "error", run->error);
    if (!get_flag(row, "is_timing"))
        return SLUICE_OK;
    set_figure(row, "gpairs_per_second",
               1e-9 * (double)bold_pairs(&state->bold) / get_figure(row, "seconds"));
    set_figure(row, "inflating_seconds", run->inflating_seconds);
    return state->options->no_ceiling ? SLUICE_OK : whole_command_set_floor(&run->command, row);
}

static sluice_status sweep_format(file_row *run, file_format format) {
    const correlate_state *state = run->state;
    double warming = 0;
    SLUICE_TRY(inputs_write(&state->bold, format, &run->files));
    run->command.input = run->files.bold;
    SLUICE_TRY(whole_command_read(&run->command, &warming));
    run->inflating_seconds = NAN;
    if (format == FORMAT_GZIP && !state->options->no_ceiling)
        SLUICE_TRY(time_inflating(run->files.bold.text, &run->inflating_seconds));
    SLUICE_TRY(benchmark_sweep(state->bench, &state->points, "format", format_names[format],
                               measure_row, run));
    unlink(run->files.bold.text);
    return SLUICE_OK;
}

sluice_status correlate_sweep_files(correlate_state *state) {
    static const table_column columns[] = {{"time", "seconds", CELL_DURATION},
                                           WHOLE_COMMAND_COLUMNS,
                                           {"inflate", "inflating_seconds", CELL_DURATION},
                                           {"error", "error", CELL_ERROR},
                                           {0}};
    file_row run = {.state = state};
    SLUICE_TRY(whole_command_find(&run.command));
    SLUICE_TRY(scratch_create(state->options->directory));
    run.command.output = scratch_file("matrix.h5");
    benchmark_begin_table(state->bench, columns, &state->points, strlen("nii.gz: "));
    sluice_status status = SLUICE_OK;
    for (file_format format = 0; format < FORMAT_COUNT && status == SLUICE_OK; format++)
        if (state->options->formats >> format & 1)
            status = sweep_format(&run, format);
    json_decref(run.command.summary);
    scratch_remove();
    return status;
}
