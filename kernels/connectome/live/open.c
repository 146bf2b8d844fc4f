#include "state.h"

#include <inttypes.h>
#include <out_of_memory.h>
#include <sizes.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_WINDOW = 3, MAX_SEEDS = 1 << 16, MAX_CREWS = 256 };

static sluice_status check_seed(const sluice_live_maps *maps, int number) {
    const sluice_live_seed *seed = &maps->seeds[number];
    if (!seed->rows || seed->count < 1)
        return sluice_fail(SLUICE_ERROR_INPUT, "seed %d has no rows", number);
    for (int64_t i = 0; i < seed->count; i++)
        if (seed->rows[i] <= (i ? seed->rows[i - 1] : -1) || seed->rows[i] >= maps->rows)
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "seed %d has the row %" PRId64
                               "; its rows must rise, from 0 to %" PRId64,
                               number, seed->rows[i], maps->rows - 1);
    return SLUICE_OK;
}

static sluice_status check_count(const char *what, int64_t count, int64_t fewest, int64_t limit) {
    if (count >= fewest && count <= limit)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "live maps take from %" PRId64 " to %" PRId64 " %s, not %" PRId64, fewest,
                       limit, what, count);
}

static sluice_status check_maps(const sluice_live_maps *maps) {
    if (maps->type != SLUICE_F32 && maps->type != SLUICE_F64)
        return sluice_fail(SLUICE_ERROR_INPUT, "the frames of live maps must be f32 or f64");
    SLUICE_TRY(check_count("rows", maps->rows, 1, INT32_MAX));
    SLUICE_TRY(check_count("frames in a window", maps->window, LEAST_WINDOW, INT32_MAX));
    SLUICE_TRY(check_count("seeds", maps->seeds ? maps->seed_count : 0, 1, MAX_SEEDS));
    for (int i = 0; i < maps->seed_count; i++)
        SLUICE_TRY(check_seed(maps, i));
    return SLUICE_OK;
}

/* `lists` has the seeds' starts, and then their rows. */
static sluice_status open_lane(sluice_context *context, const live_shape *shape,
                               const int64_t *lists, sluice_lane_settings settings,
                               sluice_lane **lane) {
    static const sluice_operation operation = {
        .name = "live maps", .cpu = live_maps_on_host, .cuda = IF_CUDA(live_maps_on_card)};
    sluice_type type = shape->is_double ? SLUICE_F64 : SLUICE_F32;
    const sluice_lane_state states[STATE_TILES] = {
        [HISTORY_TILE] = {.extent = {type, 2, {shape->window, shape->pitch}}},
        [SUMS_TILE] = {.extent = {SLUICE_F64, 2, {PRODUCTS + shape->seeds, shape->pitch}}},
        [HELD_TILE] = {.extent = {SLUICE_I32, 1, {shape->pitch}}},
        [MEMBER_ROWS_TILE] = {{SLUICE_I64, 1, {shape->members}}, lists + shape->seeds + 1},
        [SEED_STARTS_TILE] = {{SLUICE_I64, 1, {shape->seeds + 1}}, lists},
        [MEMBERS_TILE] = {.extent = {SLUICE_U8,
                                     3,
                                     {shape->crews, shape->members, sizeof(seed_member)}}},
        [SEEDS_TILE] = {.extent = {SLUICE_U8, 3, {shape->crews, shape->seeds, sizeof(seed_sums)}}},
        [SERIES_TILE] = {.extent = {SLUICE_F64, 3, {shape->crews, shape->seeds, shape->window}}}};
    const sluice_lane_stage stage = {
        .operation = &operation, .arguments = shape, .argument_bytes = sizeof *shape};
    settings.input = (sluice_extent){type, 1, {shape->rows}};
    settings.output = (sluice_extent){SLUICE_F32, 2, {shape->seeds, shape->pitch}};
    settings.stages = &stage;
    settings.stage_count = 1;
    settings.states = states;
    settings.state_count = STATE_TILES;
    return sluice_lane_open(context, &settings, lane);
}

sluice_status sluice_live_open(sluice_context *context, const sluice_live_maps *maps,
                               const sluice_lane_settings *settings, sluice_lane **lane) {
    *lane = NULL;
    SLUICE_TRY(check_maps(maps));
    const sluice_lane_settings chosen = settings ? *settings : sluice_lane_settings_default();
    live_shape shape = {.rows = maps->rows,
                        .pitch = SLUICE_LIVE_PITCH(maps->rows),
                        .window = (int)maps->window,
                        .seeds = maps->seed_count,
                        .crews = (int)most(1, least(chosen.multiprocessors, MAX_CREWS)),
                        .is_double = maps->type == SLUICE_F64,
                        .fisher_z = maps->fisher_z};
    for (int i = 0; i < shape.seeds; i++)
        shape.members += maps->seeds[i].count;
    int64_t *lists = calloc(shape.seeds + 1 + shape.members, sizeof *lists);
    if (!lists)
        return out_of_memory();
    for (int i = 0; i < shape.seeds; i++) {
        const sluice_live_seed *seed = &maps->seeds[i];
        memcpy(lists + shape.seeds + 1 + lists[i], seed->rows, seed->count * sizeof *lists);
        lists[i + 1] = lists[i] + seed->count;
    }
    sluice_status status = open_lane(context, &shape, lists, chosen, lane);
    free(lists);
    return status;
}
