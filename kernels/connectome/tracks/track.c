/* Several batches are in flight. When the oldest has been walked, its lengths say how many entries
 * to ask of the sink. */
#include "batches.h"

#include <array_parts.h>
#include <connectome/sparse/outflow.h>
#include <sizes.h>
#include <string.h>

typedef struct {
    track_tables tables;
    batch_plan plan;
    sluice_tracks *tracks;
    sluice_sequence *sequence;
    outflow leaving;
    batch slots[SLUICE_MAX_DEVICES * CARD_SLOTS];
    int slot_count;
} tracker;

static sluice_status open_slot(const tracker *run, batch *slot) {
    const sluice_tracks *tracks = run->tracks;
    int64_t cells = run->plan.rows * run->plan.pitch, regions = tracks->region_count;
    const sluice_extent extents[] = {
        {SLUICE_I32, 1, {cells}},
        {SLUICE_I64, 1, {TALLY_COUNT + cells / SEGMENT + 1}},
        {SLUICE_I64, 1, {tracks->visits ? run->tables.land.voxels : 0}},
        {SLUICE_I64, 1, {tracks->region_counts ? regions * regions : 0}}};
    sluice_array **arrays[] = {&slot->counts, &slot->lengths, &slot->visits, &slot->region_counts};
    for (int i = 0; i < 4; i++)
        if (extents[i].shape[0] > 0)
            SLUICE_TRY(sluice_array_scratch(run->tables.context, &extents[i], arrays[i]));
    return SLUICE_OK;
}

static void close_slot(batch *slot) {
    sluice_array_destroy(slot->counts);
    sluice_array_destroy(slot->lengths);
    sluice_array_destroy(slot->visits);
    sluice_array_destroy(slot->region_counts);
}

/* Waits for the batch, and turns its lengths into offsets. */
static sluice_status add_up_lengths(tracker *run, const batch *seeds, int64_t *entries) {
    sluice_tracks *tracks = run->tracks;
    sluice_box box = lengths_of(&run->plan, seeds, SLUICE_READ).box;
    sluice_tile tile;
    sluice_hold *hold = NULL;
    SLUICE_TRY(sluice_array_acquire(seeds->lengths, &box, SLUICE_READ_WRITE, &tile, &hold));
    int64_t *tallies = tile.data, *next = tallies + TALLY_COUNT;
    tracks->started += tallies[STARTED];
    tracks->accepted += tallies[ACCEPTED];
    tracks->steps += tallies[STEPS];
    tracks->accepted_steps += tallies[ACCEPTED_STEPS];
    *entries = 0;
    for (int64_t row = 0; tracks->sink && row < seeds->rows; row++) {
        for (int64_t segment = 0; segment < run->plan.pitch / SEGMENT; segment++, next++) {
            int64_t length = *next;
            *next = *entries;
            *entries += length;
        }
        tracks->indptr[seeds->first + row + 1] = tracks->entries + *entries;
    }
    *next = *entries;
    tracks->entries += *entries;
    sluice_array_release(hold);
    return SLUICE_OK;
}

static sluice_status finish_batch(tracker *run, const batch *seeds) {
    int64_t entries = 0;
    SLUICE_TRY(add_up_lengths(run, seeds, &entries));
    if (entries == 0)
        return SLUICE_OK;
    SLUICE_TRY(outflow_extend(&run->leaving, entries));
    submit_packing(run->sequence, &run->tables, &run->plan, seeds, run->leaving.indices,
                   run->leaving.data);
    return outflow_send(&run->leaving);
}

static sluice_status run_batches(tracker *run) {
    int64_t seeds = run->tables.tracking->seed_count, rows = run->plan.rows;
    int64_t count = divide_up(seeds, rows);
    for (int64_t turn = 0; turn < count + run->slot_count; turn++) {
        batch *slot = &run->slots[turn % run->slot_count];
        if (turn >= run->slot_count)
            SLUICE_TRY(finish_batch(run, slot));
        if (turn >= count)
            continue;
        if (turn < run->slot_count)
            SLUICE_TRY(open_slot(run, slot));
        slot->first = turn * rows;
        slot->rows = least(rows, seeds - slot->first);
        slot->turn = turn;
        submit_visits(run->sequence, &run->tables, &run->plan, run->tracks, slot);
    }
    return SLUICE_OK;
}

static void add_visits(const tracker *run, const int64_t *sums) {
    const int64_t *shape = run->tables.tracking->field.shape;
    for (int64_t first = 0; first < shape[0] * shape[1] * shape[2]; first += shape[2]) {
        const int64_t *line = sums + voxel_with_margin(&run->tables, first);
        for (int64_t k = 0; k < shape[2]; k++)
            run->tracks->visits[first + k] += line[k];
    }
}

static void add_region_counts(const tracker *run, const int64_t *upper) {
    int64_t count = run->tracks->region_count;
    for (int64_t i = 0; i < count; i++)
        for (int64_t j = 0; j < count; j++)
            run->tracks->region_counts[i * count + j] += upper[least(i, j) * count + most(i, j)];
}

static sluice_status collect(const tracker *run, sluice_array *sums,
                             void (*add)(const tracker *, const int64_t *)) {
    if (!sums)
        return SLUICE_OK;
    sluice_tile tile;
    sluice_hold *hold = NULL;
    SLUICE_TRY(sluice_array_acquire(sums, NULL, SLUICE_READ, &tile, &hold));
    add(run, tile.data);
    sluice_array_release(hold);
    return SLUICE_OK;
}

static sluice_status run_all(tracker *run) {
    SLUICE_TRY(plan_batches(&run->tables, run->tracks, &run->plan));
    sluice_sequence_use_streams(run->sequence, run->plan.streams);
    run->slot_count = (int)least((int64_t)run->plan.slots * run->plan.members.count,
                                 divide_up(run->tables.tracking->seed_count, run->plan.rows));
    SLUICE_TRY(run_batches(run));
    for (const batch *slot = run->slots; slot < run->slots + run->slot_count; slot++) {
        SLUICE_TRY(collect(run, slot->visits, add_visits));
        SLUICE_TRY(collect(run, slot->region_counts, add_region_counts));
    }
    return SLUICE_OK;
}

static void clear_results(const sluice_tracking *tracking, sluice_tracks *tracks) {
    const int64_t *shape = tracking->field.shape;
    tracks->started = tracks->accepted = tracks->steps = tracks->accepted_steps = tracks->entries =
        0;
    if (tracks->indptr)
        tracks->indptr[0] = 0;
    if (tracks->visits)
        memset(tracks->visits, 0, shape[0] * shape[1] * shape[2] * sizeof *tracks->visits);
    if (tracks->region_counts)
        memset(tracks->region_counts, 0,
               tracks->region_count * tracks->region_count * sizeof *tracks->region_counts);
}

sluice_status sluice_track(sluice_context *context, const sluice_tracking *tracking,
                           sluice_tracks *tracks) {
    SLUICE_TRY(check_tracking(tracking, tracks));
    clear_results(tracking, tracks);
    tracker run = {.tracks = tracks};
    SLUICE_TRY(sluice_sequence_create(context, &run.sequence));
    run.leaving = (outflow){.sequence = run.sequence, .sink = tracks->sink, .type = SLUICE_I32};
    sluice_status status = track_tables_create(context, tracking, tracks, &run.tables);
    sluice_sequence_report(run.sequence, status == SLUICE_OK ? run_all(&run) : status);
    outflow_wait(&run.leaving);
    status = sluice_sequence_destroy(run.sequence);
    for (int i = 0; i < run.slot_count; i++)
        close_slot(&run.slots[i]);
    track_tables_destroy(&run.tables);
    return status;
}
