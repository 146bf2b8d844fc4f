/* Parcellation, which must use every label. */
#include "cleanup.h"
#include "figures.h"
#include "state.h"
#include "timing.h"
#include "units.h"
#include "voxels.h"

#include <inttypes.h>
#include <out_of_memory.h>
#include <sluice/monitor.h>
#include <sluice/parcels.h>
#include <stdlib.h>

static sluice_status prepare(track_state *state) {
    if (state->options.whole_commands) {
        state->command.input = state->command.output;
        state->command.output = scratch_file("parcels.h5");
    }
    return SLUICE_OK;
}

/* Labels are numbered in the order of their first voxels. */
static sluice_status verify(const track_state *state, const int32_t *labels, int64_t count,
                            json_t *row) {
    int32_t used = 0;
    for (int64_t i = 0; i < count; i++) {
        if (labels[i] < 0 || labels[i] > used + 1)
            return WRONG_RESULT("the label %" PRId32 " is out of its turn", labels[i]);
        used += labels[i] > used;
    }
    set_count(row, "voxels", state->tracking.seed_count);
    set_count(row, "parcels", used);
    return used == state->options.parcels ? SLUICE_OK
                                          : WRONG_RESULT("there are %" PRId32 " parcels", used);
}

static sluice_status parcellate(const track_state *state, sluice_context *context,
                                const int32_t *voxels, sluice_parcels *parcels) {
    const sluice_sparse_entries *entries = &state->matrix.entries;
    const sluice_extent line = {SLUICE_I32, 1, {entries->count}};
    sluice_profiles profiles = {.indptr = state->matrix.indptr,
                                .columns = state->target_count,
                                .weighting = SLUICE_WEIGH_ROOTS};
    const sluice_parcellation asked = {&profiles,
                                       1,
                                       voxels,
                                       state->tracking.seed_count,
                                       state->options.parcels,
                                       .smoothing = SLUICE_STREAMLINE_SMOOTHING};
    SLUICE_TRY(
        sluice_array_wrap(context, &line, entries->counts, NULL, SLUICE_READ, &profiles.data));
    sluice_status status =
        sluice_array_wrap(context, &line, entries->indices, NULL, SLUICE_READ, &profiles.indices);
    if (status == SLUICE_OK)
        status = sluice_parcellate(context, &asked, parcels);
    status = first_failure(status, sluice_array_destroy(profiles.indices));
    return first_failure(status, sluice_array_destroy(profiles.data));
}

static sluice_status call(track_state *state, sluice_context *context, json_t *row,
                          double *seconds) {
    const sluice_tracking *tracking = &state->tracking;
    int64_t rows = tracking->seed_count;
    int32_t *voxels = calloc(4 * rows, sizeof *voxels); /* and then the labels */
    if (!voxels)
        return out_of_memory();
    for (int64_t i = 0; i < rows; i++)
        locate_voxel(tracking->field.shape, tracking->seeds[i], voxels + 3 * i);
    sluice_parcels parcels = {.labels = voxels + 3 * rows};
    double start = start_clock();
    sluice_status status = parcellate(state, context, voxels, &parcels);
    *seconds = sluice_seconds() - start;
    set_figure(row, "homogeneity", parcels.homogeneity);
    set_count(row, "input_bytes", state->matrix.entries.count * (int64_t)sizeof(int32_t[2]));
    set_count(row, "output_bytes", rows * (int64_t)sizeof *parcels.labels);
    if (status == SLUICE_OK)
        status = verify(state, parcels.labels, rows, row);
    free(voxels);
    return status;
}

static sluice_status command(track_state *state, json_t *row, double *seconds) {
    short_text parcels;
    snprintf(parcels.text, sizeof parcels.text, "--parcels=%" PRId64, state->options.parcels);
    SLUICE_TRY(whole_command_time(&state->command, "parcellate",
                                  (const char *[]){parcels.text, NULL}, seconds));
    set_figure(row, "homogeneity", get_figure(state->command.summary, "homogeneity"));
    sluice_input *input = NULL;
    sluice_extent extent;
    void *labels = NULL;
    SLUICE_TRY(sluice_input_open(state->command.output.text, NULL, &input));
    sluice_status status = sluice_input_read(input, "/labels", 1, SLUICE_I32, &extent, &labels);
    sluice_input_close(input);
    if (status == SLUICE_OK)
        status = verify(state, labels, extent.shape[0], row);
    free(labels);
    return status;
}

static const table_column columns[] = {{" voxels", "voxels", CELL_COUNT},
                                       {"parcels", "parcels", CELL_COUNT},
                                       {"homogeneity", "homogeneity", CELL_NUMBER},
                                       {0}};

const stage parcellate_stage = {columns, prepare, call, command};
