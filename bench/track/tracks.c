/* Tractography, of which some rows must be exactly the CPU's. */
#include "figures.h"
#include "peer.h"
#include "timing.h"
#include "units.h"
#include "voxels.h"

#include <inttypes.h>
#include <out_of_memory.h>
#include <sizes.h>
#include <sluice/monitor.h>
#include <stdlib.h>
#include <string.h>

/* What makes a problem as hard as a whole brain. */
static const double full_step = 0.5, full_length = 50, full_entries = 1e8;

void count_matrix_free(count_matrix *matrix) {
    free(matrix->indptr);
    sluice_sparse_entries_free(&matrix->entries);
    matrix->indptr = NULL;
}

/* Into fresh memory. */
static sluice_status track_into(const track_state *state, sluice_context *context,
                                const sluice_tracking *tracking, count_matrix *matrix,
                                sluice_tracks *tracks) {
    matrix->entries.type = SLUICE_I32;
    if (!(matrix->indptr = calloc(tracking->seed_count + 1, sizeof *matrix->indptr)))
        return out_of_memory();
    const sluice_sparse_sink sink = sluice_sparse_entries_sink(&matrix->entries);
    tracks->sink = &sink;
    tracks->indptr = matrix->indptr;
    tracks->targets = state->targets;
    tracks->target_count = state->target_count;
    sluice_status status = sluice_track(context, tracking, tracks);
    tracks->sink = NULL;
    return status;
}

static int64_t sample_size(const track_state *state) {
    return least(state->tracking.seed_count, SAMPLED_SEEDS);
}

/* The first and the last are among them. */
static int64_t sampled_row(const track_state *state, int64_t place) {
    return (state->tracking.seed_count - 1) * place / most(sample_size(state) - 1, 1);
}

static sluice_status take_sample(track_state *state) {
    int64_t seeds[SAMPLED_SEEDS];
    sluice_tracking few = state->tracking;
    few.seeds = seeds;
    few.seed_count = sample_size(state);
    for (int64_t place = 0; place < few.seed_count; place++)
        seeds[place] = state->tracking.seeds[sampled_row(state, place)];
    return track_into(state, state->cpu, &few, &state->sample, &(sluice_tracks){0});
}

static sluice_status write_inputs(track_state *state) {
    const sluice_tracking *tracking = &state->tracking;
    state->command.input = scratch_file("fibres.h5");
    state->command.output = scratch_file("matrix.h5");
    if (state->options.planted)
        SLUICE_TRY(fibres_write(&tracking->field, state->command.input.text));
    return fibres_write_mask(&tracking->field, tracking->seeds, tracking->seed_count,
                             scratch_file("seeds.h5").text);
}

/* The seeds are a slab through the middle, since parcels need neighbours. */
static sluice_status prepare(track_state *state) {
    const track_options *options = &state->options;
    sluice_tracking *tracking = &state->tracking;
    tracking->field = options->planted ? state->scan.planted.view : state->fitted.view;
    SLUICE_TRY(fibres_list_voxels(&tracking->field, &state->targets, &state->target_count));
    tracking->limits = sluice_track_limits_default(&tracking->field);
    tracking->limits.step = options->step * shortest_edge(*tracking->field.affine);
    tracking->seed_count = least(options->seeds, state->target_count);
    tracking->seeds = state->targets + (state->target_count - tracking->seed_count) / 2;
    tracking->samples = options->samples;
    SLUICE_TRY(take_sample(state));
    add_tckgen(state);
    return options->whole_commands ? write_inputs(state) : SLUICE_OK;
}

static sluice_status verify_row(const track_state *state, int64_t place, const int64_t *indptr,
                                const int32_t *indices, const int32_t *counts) {
    const count_matrix *sample = &state->sample;
    int64_t row = sampled_row(state, place), length = indptr[row + 1] - indptr[row];
    int64_t first = sample->indptr[place];
    size_t bytes = length * sizeof *indices;
    if (length != sample->indptr[place + 1] - first ||
        memcmp(indices, sample->entries.indices + first, bytes) != 0 ||
        memcmp(counts, sample->entries.counts + first, bytes) != 0)
        return WRONG_RESULT("row %" PRId64 " is not what the CPU gives", row);
    return SLUICE_OK;
}

/* Every voxel that can be visited is a target, so the rows add up to the visits. */
static sluice_status verify_matrix(const track_state *state, int64_t *visits) {
    const count_matrix *matrix = &state->matrix;
    for (int64_t place = 0; place < sample_size(state); place++) {
        int64_t first = matrix->indptr[sampled_row(state, place)];
        SLUICE_TRY(verify_row(state, place, matrix->indptr, matrix->entries.indices + first,
                              matrix->entries.counts + first));
    }
    for (int64_t at = 0; at < matrix->entries.count; at++) {
        int32_t column = matrix->entries.indices[at];
        if (column < 0 || column >= state->target_count)
            return WRONG_RESULT("there is an entry in column %" PRId32, column);
        visits[state->targets[column]] -= matrix->entries.counts[at];
    }
    for (int64_t voxel = 0; voxel < fibres_cells(&state->tracking.field); voxel++)
        if (visits[voxel] != 0)
            return WRONG_RESULT("the visits of voxel %" PRId64 " are not its column's sum", voxel);
    return SLUICE_OK;
}

static void set_counts(const track_state *state, const sluice_tracks *tracks, json_t *row) {
    double length = state->options.step * (double)tracks->accepted_steps / (double)tracks->accepted;
    set_count(row, "seeds", state->tracking.seed_count);
    set_count(row, "streamlines", tracks->started);
    set_count(row, "steps", tracks->steps);
    set_figure(row, "kilometres", 1e-6 * (double)tracks->steps * state->tracking.limits.step);
    set_figure(row, "mean_voxels", length);
    set_count(row, "entries", tracks->entries);
    bool is_full = state->options.step <= full_step && length >= full_length &&
                   (double)tracks->entries >= full_entries;
    json_object_set_new(row, "full_size", json_string(is_full ? "yes" : "no"));
}

static sluice_status call(track_state *state, sluice_context *context, json_t *row,
                          double *seconds) {
    const sluice_tracking *tracking = &state->tracking;
    count_matrix_free(&state->matrix);
    sluice_tracks tracks = {.visits = calloc(fibres_cells(&tracking->field), sizeof(int64_t))};
    if (!tracks.visits)
        return out_of_memory();
    double start = start_clock();
    sluice_status status = track_into(state, context, tracking, &state->matrix, &tracks);
    *seconds = sluice_seconds() - start;
    set_counts(state, &tracks, row);
    set_count(row, "input_bytes", state->target_count * (int64_t)sizeof(float[3]));
    set_count(row, "output_bytes", tracks.entries * (int64_t)sizeof(int32_t[2]));
    if (status == SLUICE_OK)
        status = verify_matrix(state, tracks.visits);
    free(tracks.visits);
    return status;
}

static sluice_status verify_stored(const track_state *state, const sluice_csr *stored) {
    int64_t columns = state->target_count;
    if (stored->form.rows != state->tracking.seed_count || stored->form.columns != columns)
        return WRONG_RESULT("the matrix has another shape");
    int32_t *indices = calloc(2 * columns, sizeof *indices);
    sluice_status status = indices ? SLUICE_OK : out_of_memory();
    for (int64_t place = 0; status == SLUICE_OK && place < sample_size(state); place++) {
        int64_t row = sampled_row(state, place);
        status = sluice_csr_read(stored, row, row + 1, indices, SLUICE_I32, indices + columns);
        if (status == SLUICE_OK)
            status = verify_row(state, place, stored->indptr, indices, indices + columns);
    }
    free(indices);
    return status;
}

static int64_t summarised(const track_state *state, const char *key) {
    return json_integer_value(json_object_get(state->command.summary, key));
}

static sluice_status command(track_state *state, json_t *row, double *seconds) {
    const scratch_path seeds = scratch_file("seeds.h5");
    short_text samples, step;
    snprintf(samples.text, sizeof samples.text, "--samples=%" PRId64, state->tracking.samples);
    snprintf(step.text, sizeof step.text, "--step=%.17g", state->tracking.limits.step);
    const char *options[] = {"--seeds", seeds.text, samples.text, step.text, NULL};
    SLUICE_TRY(whole_command_time(&state->command, "track", options, seconds));
    set_counts(state,
               &(sluice_tracks){.started = summarised(state, "streamlines"),
                                .accepted = summarised(state, "accepted_streamlines"),
                                .steps = summarised(state, "steps"),
                                .accepted_steps = summarised(state, "accepted_steps"),
                                .entries = summarised(state, "entries")},
               row);
    sluice_csr stored;
    SLUICE_TRY(whole_command_open_matrix(&state->command, &stored));
    sluice_status status = verify_stored(state, &stored);
    sluice_csr_close(&stored);
    return status;
}

static const table_column columns[] = {{" seeds", "seeds", CELL_COUNT},
                                       {"streamlines/s", "streamlines_per_second", CELL_COUNT},
                                       {"     steps/s", "steps_per_second", CELL_COUNT},
                                       {"km/s", "kilometres_per_second", CELL_NUMBER},
                                       {"tckgen", "tckgen_ratio", CELL_RATIO},
                                       {"length", "mean_voxels", CELL_NUMBER},
                                       {"   entries", "entries", CELL_COUNT},
                                       {"full size", "full_size", CELL_TEXT},
                                       {0}};

const stage track_stage = {columns, prepare, call, command};
