#include "trip.h"

#include "../diffusion/diffusion.h"
#include "../world.h"
#include "ledger.h"
#include "operations.h"

#include <common/array_parts.h>
#include <common/crew_choice.h>
#include <out_of_memory.h>
#include <sizes.h>
#include <sluice/sweep.h>
#include <stdlib.h>

enum { STAGES_A_TICK = 3, MOST_OPERANDS = 8 };
_Static_assert(STAGES_A_TICK *MOST_TICKS_A_TRIP <= SLUICE_MAX_STAGES, "a trip is one sweep");

/* Each tick of a trip writes arrays of its own, which hold values only where the wavefront is. Its
 * chemicals and words then change places with the world's. A world of one slab does without those.
 */
typedef struct {
    sluice_array *secreted, *wishes, *chemicals, *words;
} tick_arrays;

typedef struct {
    turn_arguments turn;
    crossing_arguments crossing;
    move_arguments move;
    sluice_stage_operand operands[STAGES_A_TICK][MOST_OPERANDS];
} tick_stages;

struct trip_arrays {
    float *tap_values;
    sluice_array *taps;
    tick_arrays ticks[MOST_TICKS_A_TRIP];
    tick_stages details[MOST_TICKS_A_TRIP];
};

static bool is_whole(const sluice_tissue *world) {
    return world->plan.slab_count == 1;
}

sluice_status trip_arrays_create(sluice_tissue *world) {
    const tap_shape *taps = &world->plan.taps;
    const sluice_extent table = {SLUICE_F32, 1, {(int64_t)PASSES * CHEMICALS * taps->line_length}};
    trip_arrays *made = world->trip = calloc(1, sizeof *made);
    if (!made || !(made->tap_values = calloc(table.shape[0], sizeof(float))))
        return out_of_memory();
    taps_fill(&world->setup, taps, made->tap_values);
    SLUICE_TRY(sluice_array_wrap(world->context, &table, made->tap_values, NULL, SLUICE_READ,
                                 &made->taps));
    for (tick_arrays *tick = made->ticks; tick < made->ticks + world->plan.ticks_a_trip; tick++) {
        SLUICE_TRY(world_scratch(world, SLUICE_F32, CHEMICALS, &tick->secreted));
        SLUICE_TRY(world_scratch(world, SLUICE_I32, 1, &tick->wishes));
        if (!is_whole(world)) {
            SLUICE_TRY(world_scratch(world, SLUICE_F32, CHEMICALS, &tick->chemicals));
            SLUICE_TRY(world_scratch(world, SLUICE_I32, 1, &tick->words));
        }
    }
    return SLUICE_OK;
}

void trip_arrays_destroy(trip_arrays *arrays) {
    if (!arrays)
        return;
    for (tick_arrays *tick = arrays->ticks; tick < arrays->ticks + MOST_TICKS_A_TRIP; tick++) {
        sluice_array_destroy(tick->secreted);
        sluice_array_destroy(tick->wishes);
        sluice_array_destroy(tick->chemicals);
        sluice_array_destroy(tick->words);
    }
    sluice_array_destroy(arrays->taps);
    free(arrays->tap_values);
    free(arrays);
}

static sluice_stage_operand written(sluice_array *array, sluice_fate fate) {
    return (sluice_stage_operand){array, SLUICE_WRITE, .fate = fate};
}

/* The last use of values that a later stage replaces. */
static sluice_stage_operand used_up(const sluice_tissue *world, sluice_array *array,
                                    int64_t planes) {
    return (sluice_stage_operand){array, SLUICE_READ,
                                  .fate = is_whole(world) ? SLUICE_KEEP : SLUICE_DISCARD,
                                  .neighbours = plan_neighbours(&world->plan, planes)};
}

static sluice_stage_operand all_taps(const sluice_tissue *world) {
    return (sluice_stage_operand){world->trip->taps, SLUICE_READ, .axis = SLUICE_UNCUT};
}

static sluice_fate fate_of_state(const sluice_tissue *world) {
    return world->plan.streams ? SLUICE_SPILL : SLUICE_KEEP;
}

static sluice_cost slab_cost(const sluice_tissue *world, int64_t patch_bytes, int64_t workspace) {
    int64_t patches = world->plan.thickness * world->shape.rows * world->shape.columns;
    return (sluice_cost){.bytes = (double)(patches * patch_bytes),
                         .single_precision = true,
                         .cpu_workspace = workspace,
                         .cuda_workspace = workspace};
}

/* A census, unless `next` is given. */
static sluice_stage turn_stage(const sluice_tissue *world, sluice_array *page,
                               const tick_arrays *next, tick_stages *details) {
    sluice_array *const *parts = world->parts;
    sluice_stage_operand *operands = details->operands[0];
    details->turn = (turn_arguments){world->shape, 0, world->plan.taps, {0}};
    operands[0] = written(page, SLUICE_KEEP);
    operands[1] =
        (sluice_stage_operand){parts[MATRIX_PART], SLUICE_READ, .fate = fate_of_state(world)};
    operands[2] =
        (sluice_stage_operand){parts[STRESS_PART], SLUICE_READ, .fate = fate_of_state(world)};
    operands[3] = (sluice_stage_operand){parts[WORD_PART], SLUICE_READ, .fate = SLUICE_KEEP};
    operands[4] = (sluice_stage_operand){parts[CHEMICAL_PART], SLUICE_READ, .fate = SLUICE_KEEP};
    int64_t workspace = turn_workspace(&world->shape, world->plan.thickness);
    if (!next)
        return (sluice_stage){&census_operation,
                              operands,
                              5,
                              &details->turn,
                              sizeof details->turn,
                              slab_cost(world, PATCH_BYTES, workspace)};
    operands[1].access = SLUICE_READ_WRITE;
    operands[3] = used_up(world, parts[WORD_PART], 0);
    operands[4] = used_up(world, parts[CHEMICAL_PART], 1);
    operands[5] = written(next->secreted, fate_of_state(world));
    operands[6] = written(next->wishes, SLUICE_KEEP);
    operands[7] = all_taps(world);
    details->turn.neighbours = operands[4].neighbours;
    details->turn.given = model_rates(&world->setup, world->tick);
    return (sluice_stage){&turn_operation,      operands,
                          MOST_OPERANDS,        &details->turn,
                          sizeof details->turn, slab_cost(world, TURN_BYTES, workspace)};
}

static sluice_stage move_stage(const sluice_tissue *world, sluice_array *page,
                               const tick_arrays *own, tick_stages *details) {
    const int64_t patch_bytes = 24;
    int step = world->plan.longest_step;
    sluice_stage_operand *operands = details->operands[1];
    operands[0] = (sluice_stage_operand){page, SLUICE_READ_WRITE, .fate = SLUICE_KEEP};
    operands[1] = written(world->parts[WORD_PART], fate_of_state(world));
    operands[2] = used_up(world, own->wishes, 2 * (int64_t)step);
    details->move = (move_arguments){world->shape, operands[2].neighbours, step, world->setup.seed,
                                     world->tick};
    return (sluice_stage){
        &move_operation,
        operands,
        3,
        &details->move,
        sizeof details->move,
        slab_cost(world, patch_bytes, move_workspace(&world->shape, world->plan.thickness, step))};
}

static sluice_stage crossing_stage(const sluice_tissue *world, const tick_arrays *own,
                                   tick_stages *details) {
    sluice_stage_operand *operands = details->operands[2];
    operands[0] = written(world->parts[CHEMICAL_PART], fate_of_state(world));
    operands[1] = all_taps(world);
    operands[2] = used_up(world, own->secreted, taps_widest(&world->plan.taps, ALONG_PLANES));
    details->crossing =
        (crossing_arguments){world->plan.taps, (int)world->shape.planes, operands[2].neighbours};
    return (sluice_stage){
        &crossing_operation,
        operands,
        3,
        &details->crossing,
        sizeof details->crossing,
        slab_cost(world, (int64_t)4 * CHEMICALS * (2 + operands[2].neighbours), 0)};
}

static sluice_status submit_stages(const sluice_tissue *world, const sluice_stage *stages,
                                   int count) {
    const tissue_plan *plan = &world->plan;
    return sluice_submit_sweep(
        world->sequence,
        &(sluice_sweep){stages, count, plan->slab_count, plan->cuts, false, plan->members.mask});
}

/* In place of the stage: a tile is some rows of one chemical, in every plane. */
static sluice_status submit_whole_lines(const sluice_tissue *world, sluice_array *secreted) {
    const crossing_arguments arguments = {world->plan.taps, (int)world->shape.planes, 0};
    const layout *shape = &world->shape;
    int64_t turn = 0, rows = world->plan.rows_across;
    double bytes = (double)(2 * shape->planes * rows * shape->columns) * sizeof(float);
    for (int64_t c = 0; c < CHEMICALS; c++) {
        for (int64_t row = 0; row < shape->rows; row += rows) {
            sluice_box box = {
                {0, c, row, 0},
                {shape->planes, c + 1, least(row + rows, shape->rows), shape->columns}};
            const sluice_operand operands[] = {
                {world->parts[CHEMICAL_PART], box, .access = SLUICE_WRITE},
                all_of(world->trip->taps, SLUICE_READ),
                {secreted, box, .access = SLUICE_READ}};
            sluice_group_begin(world->sequence, crew_turn(&world->plan.members, turn++));
            sluice_submit(world->sequence,
                          &(sluice_task){&crossing_operation, operands, 3, &arguments,
                                         sizeof arguments,
                                         .cost = {.bytes = bytes, .single_precision = true}});
            sluice_group_end(world->sequence);
            sluice_spill(world->sequence, operands[0].array, &box);
            SLUICE_TRY(sluice_discard(world->sequence, secreted, &box));
        }
    }
    return SLUICE_OK;
}

static void exchange(sluice_array **first, sluice_array **second) {
    sluice_array *kept = *first;
    *first = *second;
    *second = kept;
}

sluice_status trip_submit(sluice_tissue *world, int ticks, double (*rows)[SLUICE_SERIES_COUNT]) {
    sluice_stage stages[SLUICE_MAX_STAGES];
    int count = 0;
    bool crosses_apart = world->plan.rows_across > 0;
    for (int t = 0; t < ticks; t++) {
        tick_arrays *own = &world->trip->ticks[t];
        tick_stages *details = &world->trip->details[t];
        sluice_array *page;
        SLUICE_TRY(ledger_open_page(world, rows[t], &page));
        world->tick++;
        stages[count++] = turn_stage(world, page, own, details);
        if (!is_whole(world)) {
            exchange(&world->parts[CHEMICAL_PART], &own->chemicals);
            exchange(&world->parts[WORD_PART], &own->words);
        }
        stages[count++] = move_stage(world, page, own, details);
        if (!crosses_apart)
            stages[count++] = crossing_stage(world, own, details);
    }
    SLUICE_TRY(submit_stages(world, stages, count));
    ledger_close_pages(world);
    return crosses_apart ? submit_whole_lines(world, world->trip->ticks->secreted) : SLUICE_OK;
}

sluice_status trip_submit_census(sluice_tissue *world, double *row) {
    sluice_array *page;
    SLUICE_TRY(ledger_open_page(world, row, &page));
    sluice_stage stage = turn_stage(world, page, NULL, world->trip->details);
    SLUICE_TRY(submit_stages(world, &stage, 1));
    ledger_close_pages(world);
    return SLUICE_OK;
}
