#include "world.h"

#include "setup.h"
#include "tick/ledger.h"
#include "tick/trip.h"

#include <common/array_parts.h>
#include <common/crew_choice.h>
#include <out_of_memory.h>
#include <sizes.h>
#include <stdlib.h>
#include <string.h>

sluice_status world_scratch(const sluice_tissue *world, sluice_type type, int64_t fields,
                            sluice_array **array) {
    const layout *shape = &world->shape;
    return sluice_array_scratch(
        world->context,
        &(sluice_extent){type, 4, {shape->planes, fields, shape->rows, shape->columns}}, array);
}

uint32_t slab_owner(const sluice_tissue *world, int64_t slab) {
    return crew_slab_owner(&world->plan.members, slab, world->plan.slab_count);
}

void slab_done(const sluice_tissue *world, world_part part, int64_t slab) {
    const int64_t *cuts = world->plan.cuts + slab;
    sluice_operand done = planes_of(world->parts[part], cuts[0], cuts[1], SLUICE_READ);
    if (world->plan.streams)
        sluice_spill(world->sequence, done.array, &done.box);
}

static sluice_status build(sluice_tissue *world, const sluice_tissue_setup *setup,
                           int64_t expected_ticks, const crew *members) {
    sluice_context *context = world->context;
    SLUICE_TRY(setup_copy(setup, &world->setup));
    world->shape = layout_of(setup->shape);
    world->tick = setup->tick;
    crew chosen;
    if (!members)
        SLUICE_TRY(plan_choose_crew(context, &world->setup, most(1, expected_ticks), &chosen));
    SLUICE_TRY(plan_make(context, &world->setup, members ? members : &chosen, &world->plan));
    SLUICE_TRY(sluice_sequence_create(context, &world->sequence));
    sluice_sequence_use_streams(world->sequence, TISSUE_STREAMS);
    static const int fields[PARTS] = {CHEMICALS, MATRIX_LEVELS, 1, 1};
    for (world_part part = 0; part < PARTS; part++)
        SLUICE_TRY(world_scratch(world, part == WORD_PART ? SLUICE_I32 : SLUICE_F32, fields[part],
                                 &world->parts[part]));
    SLUICE_TRY(trip_arrays_create(world));
    SLUICE_TRY(ledger_create(world));
    sluice_tissue_setup with_arrays = world->setup;
    memset(world->setup.fields, 0, sizeof world->setup.fields);
    world->setup.wound = NULL;
    return fields_fill(world, &with_arrays);
}

sluice_status world_create(sluice_context *context, const sluice_tissue_setup *setup,
                           int64_t expected_ticks, const crew *members, sluice_tissue **world) {
    if (!context || !world)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "a world needs a context, and a place for its handle");
    if (!(*world = calloc(1, sizeof **world)))
        return out_of_memory();
    (*world)->context = context;
    sluice_status status = build(*world, setup, expected_ticks, members);
    if (status != SLUICE_OK) {
        sluice_tissue_destroy(*world);
        *world = NULL;
    }
    return status;
}

sluice_status sluice_tissue_create(sluice_context *context, const sluice_tissue_setup *setup,
                                   int64_t expected_ticks, sluice_tissue **world) {
    return world_create(context, setup, expected_ticks, NULL, world);
}

void sluice_tissue_destroy(sluice_tissue *world) {
    if (!world)
        return;
    sluice_sequence_destroy(world->sequence);
    ledger_destroy(world->ledger);
    trip_arrays_destroy(world->trip);
    for (world_part part = 0; part < PARTS; part++)
        sluice_array_destroy(world->parts[part]);
    free(world->plan.cuts);
    setup_release(&world->setup);
    free(world);
}

int64_t sluice_tissue_tick(const sluice_tissue *world) {
    return world->tick;
}

sluice_tissue_plan sluice_tissue_describe(const sluice_tissue *world) {
    const layout *shape = &world->shape;
    return (sluice_tissue_plan){shape->planes * shape->rows * shape->columns * PATCH_BYTES,
                                world->plan.thickness, world->plan.ticks_a_trip,
                                world->plan.streams};
}

sluice_status sluice_tissue_measure(sluice_tissue *world, double row[SLUICE_SERIES_COUNT]) {
    if (!world || !row)
        return sluice_fail(SLUICE_ERROR_INPUT, "measuring needs a world and a row");
    trip_submit_census(world, row);
    return ledger_settle(world);
}

sluice_status world_check_ticks(int64_t done, int64_t more) {
    if (more >= 0 && more <= SLUICE_MAX_TICKS - done)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "a world at tick %lld cannot have %lld ticks more: the last is %d",
                       (long long)done, (long long)more, SLUICE_MAX_TICKS);
}

sluice_status sluice_tissue_advance(sluice_tissue *world, int64_t ticks,
                                    double (*rows)[SLUICE_SERIES_COUNT]) {
    if (!world || (!rows && ticks > 0))
        return sluice_fail(SLUICE_ERROR_INPUT, "advancing needs a world, and a row for each tick");
    SLUICE_TRY(world_check_ticks(world->tick, ticks));
    for (int64_t done = 0, now; done < ticks; done += now) {
        now = evened(ticks - done, world->plan.ticks_a_trip);
        if (trip_submit(world, (int)now, rows + done) != SLUICE_OK)
            break;
    }
    return ledger_settle(world);
}
