#include "batches.h"

#include <array_parts.h>
#include <connectome/teams/clear.h>
#include <crew_choice.h>
#include <sizes.h>

enum {
    CARD_STREAMS = 2,     /* so that one batch starts while the last streamlines of another end */
    CARD_TEAMS = 4224,    /* as many as a large card holds at once */
    CARD_BATCH = 1 << 20, /* streamlines */
    THREAD_BATCH = 1 << 17,
    MOST_OPERANDS = TERRAIN_OPERANDS + 4
};

typedef struct {
    visit_parameters given;
    int64_t first, teams;
    bool has_visits, has_regions, clears_sums;
} visit_arguments;

static sluice_status take_sums(executor where, const sluice_tile *tile, int64_t **sums) {
    *sums = tile->data;
    return ((const visit_arguments *)where.call->arguments)->clears_sums ? clear_tile(where, tile)
                                                                         : SLUICE_OK;
}

static sluice_status track(executor where) {
    const visit_arguments *arguments = where.call->arguments;
    const sluice_tile *lengths = where.call->tiles + TERRAIN_OPERANDS, *next = lengths + 1;
    visit_parameters given = arguments->given;
    given.land = terrain_in(given.land, where.call->tiles);
    given.land.seeds += arguments->first;
    given.workspace = where.call->workspace;
    given.tallies = lengths->data;
    SLUICE_TRY(clear_tile(where, lengths));
    if (given.pitch > 0) {
        given.counts = next->data;
        SLUICE_TRY(clear_tile(where, next++));
    }
    if (arguments->has_visits)
        SLUICE_TRY(take_sums(where, next++, &given.visits));
    if (arguments->has_regions)
        SLUICE_TRY(take_sums(where, next, &given.region_counts));

    /* Threads that share a row would fight over its counts. */
    int64_t teams = least(arguments->teams, where.on_card ? divide_up(given.streamlines, CARD_LANES)
                                                          : where.call->threads);
    given.chunk = where.on_card ? CARD_LANES
                                : least(most(given.land.samples, CARD_LANES),
                                        divide_up(given.streamlines, 4 * teams));
    SLUICE_TRY(run_teams(where, &visit_kernel, &given, teams, 1000 * given.streamlines / teams));
    const row_parameters rows = {.counts = given.counts, .lengths = given.tallies + TALLY_COUNT};
    return run_teams(where, &measure_rows_kernel, &rows, lengths->shape[0] - TALLY_COUNT - 1,
                     SEGMENT);
}
OPERATION_OF(track);

static sluice_status pack_rows(executor where) {
    const sluice_tile *tiles = where.call->tiles;
    row_parameters given = {.counts = tiles[0].data,
                            .pitch = *(const int64_t *)where.call->arguments,
                            .offsets = (const int64_t *)tiles[1].data + TALLY_COUNT,
                            .indices = tiles[2].data,
                            .data = tiles[3].data,
                            .targets = tiles[4].data,
                            .visits = where.call->tile_count > 5 ? tiles[5].data : NULL};
    return run_teams(where, &pack_rows_kernel, &given, tiles[0].shape[0] / SEGMENT, SEGMENT / 8);
}
OPERATION_OF(pack_rows);

static int64_t team_bytes(const track_tables *tables, bool on_card) {
    return 4 * team_workspace(tables->land.most_steps, on_card ? CARD_LANES : 1);
}

sluice_status plan_batches(const track_tables *tables, const sluice_tracks *tracks,
                           batch_plan *plan) {
    *plan = (batch_plan){.pitch = tracks->sink ? round_up(tracks->target_count, SEGMENT) : 0};
    int64_t samples = tables->land.samples;
    int64_t sums = 8 * ((tracks->visits ? tables->land.voxels : 0) +
                        (tracks->region_counts ? tracks->region_count * tracks->region_count : 0));
    int64_t row = 4 * plan->pitch + plan->pitch / SEGMENT * 8;
    /* At worst a row's entries take twice the room of its counts. */
    const int64_t least_bytes[] = {sums + 3 * row + team_bytes(tables, false),
                                   sums + 3 * row + team_bytes(tables, true)};
    int64_t room = 0;
    SLUICE_TRY(choose_trackers(tables, &track_operation, least_bytes, &plan->members, &room));
    bool on_card = plan->members.smallest > 0;
    bool overlaps = on_card && room >= least_bytes[1] * 4 * CARD_SLOTS;
    plan->streams = overlaps ? CARD_STREAMS : 1;
    plan->slots = overlaps ? CARD_SLOTS : 1;
    room -= plan->slots * sums;

    int64_t lists = plan->streams * team_bytes(tables, on_card);
    int64_t for_lists = least(room - 3 * row, row ? room / 5 * 2 : room / 8 * 7);
    plan->teams =
        most(1, least(on_card ? CARD_TEAMS : plan->members.info.cores, for_lists / lists));
    room -= plan->teams * lists;
    plan->rows =
        on_card ? divide_up(CARD_BATCH, samples) : plan->teams * divide_up(THREAD_BATCH, samples);
    /* Long rows of few samples fill a card only if there are many of them. */
    int64_t most_bytes = (on_card ? 2048 : 256) * MIB;
    if (row)
        plan->rows = least(plan->rows, least(most_bytes, room / most(3, plan->slots + 1)) / row);
    int64_t tile = sluice_context_settings(tables->context)->tile;
    plan->rows = most(1, least(least(plan->rows, tables->tracking->seed_count),
                               tile == SLUICE_AUTO ? INT64_MAX : tile));
    return SLUICE_OK;
}

static sluice_operand counts_of(const batch_plan *plan, const batch *seeds, sluice_access access) {
    return planes_of(seeds->counts, 0, seeds->rows * plan->pitch, access);
}

sluice_operand lengths_of(const batch_plan *plan, const batch *seeds, sluice_access access) {
    return planes_of(seeds->lengths, 0, TALLY_COUNT + seeds->rows * plan->pitch / SEGMENT + 1,
                     access);
}

static void submit_on_turn(sluice_sequence *sequence, const batch_plan *plan, const batch *seeds,
                           sluice_task task, const sluice_operand all[MOST_OPERANDS]) {
    sluice_operand present[MOST_OPERANDS];
    task.operands = present;
    task.operand_count = keep_present(all, MOST_OPERANDS, present);
    sluice_group_begin(sequence, crew_turn(&plan->members, seeds->turn));
    sluice_submit(sequence, &task);
    sluice_group_end(sequence);
}

void submit_visits(sluice_sequence *sequence, const track_tables *tables, const batch_plan *plan,
                   const sluice_tracks *tracks, batch *seeds) {
    sluice_access to_sums = seeds->has_sums ? SLUICE_READ_WRITE : SLUICE_WRITE;
    sluice_operand all[MOST_OPERANDS] = {[TERRAIN_OPERANDS] = lengths_of(plan, seeds, SLUICE_WRITE),
                                         counts_of(plan, seeds, SLUICE_WRITE),
                                         all_of(seeds->visits, to_sums),
                                         all_of(seeds->region_counts, to_sums)};
    terrain_operands(tables, all);
    const visit_arguments arguments = {
        {.land = tables->land,
         .streamlines = seeds->rows * tables->land.samples,
         .pitch = plan->pitch,
         .region_count = tracks->region_count,
         .by_passage = tracks->region_counts && tracks->rule == SLUICE_BY_PASSAGE},
        seeds->first,
        plan->teams,
        seeds->visits != NULL,
        seeds->region_counts != NULL,
        !seeds->has_sums};
    sluice_task task = {.operation = &track_operation,
                        .arguments = &arguments,
                        .argument_bytes = sizeof arguments,
                        .cost = cost_of_streamlines((double)arguments.given.streamlines)};
    task.cost.cpu_workspace = plan->teams * team_bytes(tables, false);
    task.cost.cuda_workspace = plan->teams * team_bytes(tables, true);
    submit_on_turn(sequence, plan, seeds, task, all);
    seeds->has_sums = true;
}

void submit_packing(sluice_sequence *sequence, const track_tables *tables, const batch_plan *plan,
                    const batch *seeds, sluice_array *indices, sluice_array *data) {
    sluice_operand all[MOST_OPERANDS] = {
        counts_of(plan, seeds, SLUICE_READ),  lengths_of(plan, seeds, SLUICE_READ),
        all_of(indices, SLUICE_WRITE),        all_of(data, SLUICE_WRITE),
        all_of(tables->targets, SLUICE_READ), all_of(seeds->visits, SLUICE_READ_WRITE)};
    all[2].dense = all[3].dense = true;
    submit_on_turn(sequence, plan, seeds,
                   (sluice_task){.operation = &pack_rows_operation,
                                 .arguments = &plan->pitch,
                                 .argument_bytes = sizeof plan->pitch,
                                 .cost.bytes = (double)(seeds->rows * plan->pitch),
                                 .priority = 1},
                   all);
}
