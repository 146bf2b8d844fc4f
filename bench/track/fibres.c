/* The fit, which is held to the phantom's true fibres. */
#include "cleanup.h"
#include "figures.h"
#include "state.h"
#include "timing.h"

#include <out_of_memory.h>
#include <sluice/fibres.h>
#include <sluice/monitor.h>
#include <stdlib.h>
#include <string.h>

static const double most_degrees = 10;

static sluice_status prepare(track_state *state) {
    if (!state->options.whole_commands)
        return scan_make_signal(state->cpu, &state->scan, &state->signal);
    if (state->options.scan)
        state->files = scan_files_in(state->options.scan);
    else
        SLUICE_TRY(scan_write(state->cpu, &state->scan, &state->files));
    state->command.input = state->files.dwi;
    state->command.output = scratch_file("fibres.h5");
    return SLUICE_OK;
}

/* From a voxel's strongest fibre to the nearest true one. */
static double degrees_off(const track_state *state, int64_t voxel) {
    const float *found = state->fitted.directions + voxel * SLUICE_MAX_FIBRES * 3;
    const float *planted = state->scan.planted.directions + voxel * SLUICE_MAX_FIBRES * 3;
    double cosine = 0;
    for (int fibre = 0; fibre < SLUICE_MAX_FIBRES; fibre++, planted += 3)
        cosine = fmax(cosine,
                      fabsf(found[0] * planted[0] + found[1] * planted[1] + found[2] * planted[2]));
    return acos(fmin(cosine, 1)) * 180 / M_PI;
}

static sluice_status verify(const track_state *state, json_t *row) {
    const phantom_scan *scan = &state->scan;
    double mean = 0;
    for (int64_t i = 0; i < scan->voxel_count; i++)
        mean += degrees_off(state, scan->voxels[i]) / (double)scan->voxel_count;
    set_figure(row, "degrees", mean);
    return mean <= most_degrees ? SLUICE_OK
                                : WRONG_RESULT("the fibres are %.1f degrees off on average", mean);
}

static sluice_status keep_fits(track_state *state, const sluice_voxel_fit *fits) {
    const phantom_scan *scan = &state->scan;
    owned_field *field = &state->fitted;
    SLUICE_TRY(fibres_create(scan->phantom.shape, *scan->truth.affine, field));
    for (int64_t row = 0; row < scan->voxel_count; row++) {
        int64_t fibre = scan->voxels[row] * SLUICE_MAX_FIBRES;
        memcpy(field->directions + 3 * fibre, fits[row].directions, sizeof fits->directions);
        memcpy(field->fractions + fibre, fits[row].fractions, sizeof fits->fractions);
        memcpy(field->dispersions + fibre, fits[row].dispersions, sizeof fits->dispersions);
    }
    return SLUICE_OK;
}

static sluice_status fit(const track_state *state, sluice_context *context,
                         sluice_voxel_fit *fits) {
    const sluice_gradients *gradients = &state->scan.gradients;
    const sluice_fibre_model model = {.b_values = gradients->b_values,
                                      .directions = gradients->directions};
    sluice_extent extent = {SLUICE_F32, 2, {state->scan.voxel_count, gradients->count}};
    sluice_array *signal = NULL, *results = NULL;
    SLUICE_TRY(sluice_array_wrap(context, &extent, state->signal, NULL, SLUICE_READ, &signal));
    extent.shape[1] = SLUICE_FIT_COLUMNS;
    sluice_status status =
        sluice_array_wrap(context, &extent, fits, NULL, SLUICE_READ_WRITE, &results);
    if (status == SLUICE_OK)
        status = sluice_fit_fibres(context, signal, &model, results, NULL);
    status = first_failure(status, sluice_array_destroy(results));
    return first_failure(status, sluice_array_destroy(signal));
}

static sluice_status call(track_state *state, sluice_context *context, json_t *row,
                          double *seconds) {
    int64_t voxels = state->scan.voxel_count;
    sluice_voxel_fit *fits = calloc(voxels, sizeof *fits);
    if (!fits)
        return out_of_memory();
    double start = start_clock();
    sluice_status status = fit(state, context, fits);
    *seconds = sluice_seconds() - start;
    if (status == SLUICE_OK)
        status = keep_fits(state, fits);
    free(fits);
    set_count(row, "voxels", voxels);
    set_count(row, "input_bytes", voxels * state->scan.gradients.count * (int64_t)sizeof(float));
    set_count(row, "output_bytes", voxels * (int64_t)sizeof *fits);
    return status == SLUICE_OK ? verify(state, row) : status;
}

static sluice_status keep_volumes(track_state *state, sluice_fibre_volumes *stored) {
    owned_field *field = &state->fitted;
    SLUICE_TRY(sluice_fibre_volumes_read(state->cpu, stored, 0));
    SLUICE_TRY(fibres_create(stored->shape, *stored->affine, field));
    size_t bytes = fibres_cells(&field->view) * SLUICE_MAX_FIBRES * sizeof(float);
    memcpy(field->directions, stored->directions, 3 * bytes);
    memcpy(field->fractions, stored->fractions, bytes);
    memcpy(field->dispersions, stored->dispersions, bytes);
    return SLUICE_OK;
}

static sluice_status command(track_state *state, json_t *row, double *seconds) {
    const scan_files *files = &state->files;
    const char *options[] = {"--bvals", files->bvals.text, "--bvecs", files->bvecs.text,
                             "--mask",  files->mask.text,  NULL};
    SLUICE_TRY(whole_command_time(&state->command, "fibres", options, seconds));
    sluice_fibre_volumes stored;
    SLUICE_TRY(sluice_fibre_volumes_open(state->command.output.text, NULL, &stored));
    sluice_status status = keep_volumes(state, &stored);
    set_count(row, "voxels", stored.voxels);
    sluice_fibre_volumes_close(&stored);
    return status == SLUICE_OK && !state->options.scan ? verify(state, row) : status;
}

static const table_column columns[] = {{" voxels", "voxels", CELL_COUNT},
                                       {"voxels/s", "voxels_per_second", CELL_COUNT},
                                       {"degrees", "degrees", CELL_NUMBER},
                                       {0}};

const stage fibres_stage = {columns, prepare, call, command};
