/* Streamlines as points. One batch is traced while the caller gets the one before. */
#include "tables.h"

#include <array_parts.h>
#include <crew_choice.h>
#include <out_of_memory.h>
#include <sizes.h>
#include <stdlib.h>
#include <string.h>

enum { SLOTS = 2, POINT_BYTES = 3 * sizeof(float), BATCH_BYTES = 128 << 20 };

typedef struct {
    track_tables tables;
    crew members;
    sluice_sequence *sequence;
    int64_t batch, room; /* streamlines, and the points of one */
    sluice_array *points[SLOTS], *lengths[SLOTS];
    float *in_order;
    sluice_streamline_visitor *visit;
    void *data;
} tracer;

static sluice_status trace(executor where) {
    point_parameters given = *(const point_parameters *)where.call->arguments;
    given.land = terrain_in(given.land, where.call->tiles);
    given.points = where.call->tiles[TERRAIN_OPERANDS].data;
    given.lengths = where.call->tiles[TERRAIN_OPERANDS + 1].data;
    return run_teams(where, &trace_kernel, &given, divide_up(given.streamlines, CARD_LANES),
                     1000L * CARD_LANES);
}
OPERATION_OF(trace);

static void submit_batch(const tracer *run, int64_t turn, int64_t count) {
    point_parameters given = {
        .land = run->tables.land, .first = turn * run->batch, .streamlines = count};
    for (int d = 0; d < 3; d++) {
        const double *row = run->tables.tracking->field.affine[d];
        for (int e = 0; e < 3; e++)
            given.to_world[d][e] = (float)row[e];
        given.to_world[d][3] = (float)(row[3] - 1.5 * (row[0] + row[1] + row[2]));
    }
    sluice_operand operands[TERRAIN_OPERANDS + 2] = {
        [TERRAIN_OPERANDS] = all_of(run->points[turn % SLOTS], SLUICE_WRITE),
        all_of(run->lengths[turn % SLOTS], SLUICE_WRITE)};
    terrain_operands(&run->tables, operands);
    sluice_group_begin(run->sequence, crew_turn(&run->members, turn));
    sluice_submit(run->sequence, &(sluice_task){.operation = &trace_operation,
                                                .operands = operands,
                                                .operand_count = TERRAIN_OPERANDS + 2,
                                                .arguments = &given,
                                                .argument_bytes = sizeof given,
                                                .cost = cost_of_streamlines((double)count)});
    sluice_group_end(run->sequence);
    sluice_spill(run->sequence, run->points[turn % SLOTS], NULL);
}

static sluice_status visit_each(const tracer *run, const float *points, const int32_t *lengths,
                                int64_t count) {
    for (int64_t i = 0; i < count; i++, points += 3 * run->room) {
        int64_t first = lengths[2 * i] + 1, all = lengths[2 * i + 1] + 1;
        if (all == 0)
            continue;
        for (int64_t point = 0; point < first; point++)
            memcpy(run->in_order + 3 * point, points + 3 * (first - 1 - point), POINT_BYTES);
        memcpy(run->in_order + 3 * first, points + 3 * first, (all - first) * POINT_BYTES);
        SLUICE_TRY(run->visit(run->in_order, all, run->data));
    }
    return SLUICE_OK;
}

static sluice_status visit_batch(const tracer *run, int64_t turn, int64_t count) {
    sluice_tile points, lengths;
    sluice_hold *of_points = NULL, *of_lengths = NULL;
    SLUICE_TRY(
        sluice_array_acquire(run->points[turn % SLOTS], NULL, SLUICE_READ, &points, &of_points));
    sluice_status status =
        sluice_array_acquire(run->lengths[turn % SLOTS], NULL, SLUICE_READ, &lengths, &of_lengths);
    if (status == SLUICE_OK)
        status = visit_each(run, points.data, lengths.data, count);
    sluice_array_release(of_points);
    sluice_array_release(of_lengths);
    return status;
}

static sluice_status trace_all(tracer *run) {
    sluice_context *context = run->tables.context;
    int64_t all = run->tables.tracking->seed_count * run->tables.land.samples, room = 0;
    run->room = run->tables.land.most_steps + 1;
    int64_t bytes = run->room * POINT_BYTES + 8;
    SLUICE_TRY(choose_trackers(&run->tables, &trace_operation,
                               (const int64_t[]){SLOTS * bytes, SLOTS * bytes}, &run->members,
                               &room));
    room = least(room, sluice_device_describe(context, 0).tile_room);
    /* Half of it, since the caller's field may be in that room too. */
    run->batch = least(all, most(1, least(BATCH_BYTES, room / 2 / SLOTS) / bytes));
    if (!(run->in_order = malloc(bytes)))
        return out_of_memory();
    for (int i = 0; i < SLOTS; i++) {
        SLUICE_TRY(sluice_array_scratch(
            context, &(sluice_extent){SLUICE_F32, 1, {3 * run->room * run->batch}},
            &run->points[i]));
        SLUICE_TRY(sluice_array_scratch(context, &(sluice_extent){SLUICE_I32, 1, {2 * run->batch}},
                                        &run->lengths[i]));
    }
    submit_batch(run, 0, run->batch);
    for (int64_t turn = 0, left = all; left > 0; turn++, left -= run->batch) {
        if (left > run->batch)
            submit_batch(run, turn + 1, least(run->batch, left - run->batch));
        SLUICE_TRY(visit_batch(run, turn, least(run->batch, left)));
    }
    return SLUICE_OK;
}

sluice_status sluice_track_streamlines(sluice_context *context, const sluice_tracking *tracking,
                                       sluice_streamline_visitor *visit, void *data) {
    SLUICE_TRY(check_tracking(tracking, NULL));
    tracer run = {.visit = visit, .data = data};
    SLUICE_TRY(sluice_sequence_create(context, &run.sequence));
    sluice_status status = track_tables_create(context, tracking, NULL, &run.tables);
    sluice_sequence_report(run.sequence, status == SLUICE_OK ? trace_all(&run) : status);
    status = sluice_sequence_destroy(run.sequence);
    for (int i = 0; i < SLOTS; i++) {
        sluice_array_destroy(run.points[i]);
        sluice_array_destroy(run.lengths[i]);
    }
    free(run.in_order);
    track_tables_destroy(&run.tables);
    return status;
}
