#include "comparing.h"

#include <array_parts.h>
#include <crew_choice.h>
#include <sizes.h>
#include <sluice/tile_blas.h>

enum { SLABS_IN_FLIGHT = 3, TILE_PADDING = 8192, HOST_BLOCK_ROWS = 256 };

static int64_t permutation_bytes(const comparing *work) {
    return 8 * (work->model->columns * work->model->items + work->rule.node_count + DRAW_WORDS);
}

static int64_t test_bytes(const comparing *work) {
    return array_bytes(work->tests->values) / work->test_count +
           8 * (TALLY_WORDS + work->rule.test_nodes);
}

static int64_t dots_bytes(const comparing *work, const comparing_tiles *tiles) {
    return 8 * tiles->workers * tiles->block_permutations * work->model->columns *
           tiles->block_tests;
}

sluice_cost permuting_cost(const comparing *work, const comparing_tiles *tiles, int64_t tests,
                           int64_t permutations) {
    int64_t workspace = dots_bytes(work, tiles) +
                        8 * round_up(tiles->slab_tests, TEST_STRETCH) * (work->model->items + 1);
    return (sluice_cost){.flops = permuting_flops(work->model, tests, permutations),
                         .bytes = (double)tests * (double)test_bytes(work),
                         .cpu_workspace = workspace,
                         .cuda_workspace = workspace};
}

static int64_t room_for(const comparing *work, const comparing_tiles *tiles) {
    return permuting_cost(work, tiles, 0, 0).cpu_workspace +
           SLABS_IN_FLIGHT * tiles->slab_tests * test_bytes(work) +
           tiles->batch * permutation_bytes(work) +
           8 * (work->model->columns + 1) * work->model->info.scans + TILE_PADDING;
}

static comparing_tiles fitted(comparing_tiles tiles) {
    tiles.workers = least(tiles.workers, tiles.batch);
    tiles.block_permutations =
        evened(divide_up(tiles.batch, tiles.workers), tiles.block_permutations);
    tiles.block_tests = round_up(least(tiles.block_tests, tiles.slab_tests), TEST_STRETCH);
    return tiles;
}

/* A larger batch saves passes over the values, which is worth no more memory than they have. */
static comparing_tiles best_tiles(const comparing *work, int device) {
    sluice_device_info host = sluice_device_describe(work->held.context, 0);
    int64_t batch_bytes = most(device > 0 ? GIB : 64 * MIB, array_bytes(work->tests->values));
    int64_t batch = least(batch_bytes / permutation_bytes(work),
                          host.tile_room / 4 / (8 * work->model->columns * work->model->items));
    int64_t tile = sluice_context_settings(work->held.context)->tile;
    int64_t slab = most(32 * MIB / test_bytes(work) / TEST_STRETCH, 1) * TEST_STRETCH;
    comparing_tiles tiles = {.batch = evened(work->permutations, most(batch, 1)),
                             .slab_tests = least(work->test_count, tile > 0 ? tile : slab),
                             .workers = 1,
                             .block_permutations = divide_up(16384, work->model->columns),
                             .block_tests = 2048};
    if (device == 0) {
        tiles.workers = least(host.cores, SLUICE_MOST_DOTS_THREADS);
        tiles.block_permutations = divide_up(HOST_BLOCK_ROWS, work->model->columns);
        tiles.block_tests = 384;
    }
    return fitted(tiles);
}

/* Halves what saves the most. */
static comparing_tiles tiles_within(const comparing *work, int device, int64_t room) {
    comparing_tiles tiles = best_tiles(work, device);
    for (bool has_shrunk = true; has_shrunk && room_for(work, &tiles) > room;) {
        const comparing_tiles before = tiles;
        comparing_tiles halved[] = {tiles, tiles, tiles, tiles};
        halved[0].batch = divide_up(tiles.batch, 2);
        halved[1].slab_tests = divide_up(tiles.slab_tests, 2);
        halved[2].block_permutations = divide_up(tiles.block_permutations, 2);
        halved[3].block_tests /= 2;
        for (size_t i = 0; i < sizeof halved / sizeof *halved; i++) {
            halved[i] = fitted(halved[i]);
            if (room_for(work, &halved[i]) < room_for(work, &tiles))
                tiles = halved[i];
        }
        has_shrunk = room_for(work, &tiles) < room_for(work, &before);
    }
    return tiles;
}

static int64_t least_room(const void *self, int device) {
    comparing_tiles tiles = tiles_within(self, device, 0);
    return room_for(self, &tiles);
}

sluice_status plan_comparing(comparing *work) {
    whole_call call = {
        .name = "a comparison",
        .operation = permuting,
        .cost = permuting_cost(work, &(comparing_tiles){0}, work->test_count, work->permutations),
        .cells = work->test_count * work->permutations,
        .task_count = 4,
        .in = work->tests->values,
        .least_room = least_room,
        .self = work};
    crew members;
    SLUICE_TRY(choose_crew(work->held.context, &call, &members));
    work->device = crew_turn(&members, 0);
    /* Some room is lost between tiles of unlike sizes. */
    work->tiles = tiles_within(work, members.smallest, members.info.tile_room / 4 * 3);
    return SLUICE_OK;
}

int64_t host_slab_tests(const comparing *work) {
    int64_t room = least(4 * MIB, sluice_device_describe(work->held.context, 0).tile_room / 4);
    return most(1, room / (8 * (TALLY_WORDS + SLUICE_STATISTICS + work->rule.test_nodes)));
}
