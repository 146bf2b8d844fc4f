/* What a lane's memory and frames ask of other work's tiles and copies. */
#include "tally_lane.h"

#include <harness.h>
#include <stdlib.h>
#include <string.h>

static tally_lane one;

static sluice_status open_one(sluice_context *context) {
    return sluice_lane_open(context, &one.settings, &one.lane);
}

static sluice_status add_one(const sluice_call *call) {
    double *values = call->tiles->data;
    bool is_first = *(const bool *)call->arguments;
    for (int64_t i = 0; i < call->tiles->shape[0]; i++)
        values[i] = 1 + (is_first ? (double)(call->tiles->origin[0] + i) : values[i]);
    return SLUICE_OK;
}

static void add_to_tiles(sluice_sequence *sequence, sluice_array *array, int64_t tile,
                         bool is_first) {
    static const sluice_operation adding = {.name = "add", .cpu = add_one};
    for (int64_t at = 0; at < sluice_array_extent(array)->shape[0]; at += tile) {
        const sluice_operand part = {
            array, {{at}, {at + tile}}, .access = is_first ? SLUICE_WRITE : SLUICE_READ_WRITE};
        sluice_submit(sequence, &(sluice_task){&adding, &part, 1, &is_first, sizeof is_first});
    }
}

static void assert_added(sluice_array *array, int64_t tile, int times) {
    int64_t wrong = 0;
    for (int64_t at = 0; at < sluice_array_extent(array)->shape[0]; at += tile) {
        sluice_tile held;
        sluice_hold *hold;
        ASSERT_OK(sluice_array_acquire(array, &(sluice_box){{at}, {at + tile}}, SLUICE_READ, &held,
                                       &hold));
        for (int64_t i = 0; i < tile; i++)
            wrong += ((const double *)held.data)[i] != (double)(at + i + times);
        sluice_array_release(hold);
    }
    CU_ASSERT_EQUAL(wrong, 0);
}

/* Tiles that exist nowhere else fill the caches, and have tasks under way, as the lane opens. */
static void make_way_on(const char *devices) {
    const int64_t count = 1 << 19, tile = 1 << 13;
    sluice_context *context =
        open_context(devices, "device-memory", "1M", "host-memory", "4M", "movers", "6", NULL);
    int last = sluice_device_count(context) - 1;
    int64_t room = sluice_device_describe(context, last).tile_room;
    sluice_array *array;
    sluice_sequence *sequence;
    ASSERT_OK(sluice_array_scratch(context, &(sluice_extent){SLUICE_F64, 1, {count}}, &array));
    ASSERT_OK(sluice_sequence_create(context, &sequence));
    add_to_tiles(sequence, array, tile, true);
    tally_prepare(&one, SLUICE_LANE_GRAPH);
    one.settings.depth = 4;
    one.settings.input_on_device = true;
    ASSERT_OK(open_one(context));
    CU_ASSERT(sluice_device_describe(context, last).tile_room <=
              room - 5 * (int64_t)sizeof one.sums);
    add_to_tiles(sequence, array, tile, false);
    tally_pass(&one, 10);
    ASSERT_OK(sluice_sequence_destroy(sequence));
    ASSERT_OK(sluice_lane_close(one.lane));

    assert_added(array, tile, 2);
    for (int i = 0; i <= last; i++) {
        sluice_device_info info = sluice_device_describe(context, i);
        CU_ASSERT(info.counters.peak_bytes <= info.budget);
    }
    CU_ASSERT_EQUAL(sluice_device_describe(context, last).tile_room, room);
    ASSERT_OK(sluice_array_destroy(array));
    ASSERT_OK(sluice_context_destroy(context));
}

static void tiles_make_way_for_a_lanes_memory(void) {
    make_way_on("cpu");
    make_way_on("sim");
}

/* Scratch that streams again and again has the host's whole cache pinned under it. */
static void pinned_tiles_make_way_too(void) {
    const int64_t count = 1 << 18, tile = 1 << 13;
    const int passes = 8;
    sluice_context *context =
        open_context("sim", "device-memory", "256K", "host-memory", "4M", "movers", "2", NULL);
    sluice_array *array;
    sluice_sequence *sequence;
    ASSERT_OK(sluice_array_scratch(context, &(sluice_extent){SLUICE_F64, 1, {count}}, &array));
    ASSERT_OK(sluice_sequence_create(context, &sequence));
    for (int round = 0; round < 2; round++) {
        for (int pass = 0; pass < passes; pass++)
            add_to_tiles(sequence, array, tile, round + pass == 0);
        ASSERT_OK(sluice_sequence_wait(sequence));
        add_to_tiles(sequence, array, tile, false);
        tally_prepare(&one, SLUICE_LANE_GRAPH);
        ASSERT_OK(open_one(context));
        tally_pass(&one, 2);
        ASSERT_OK(sluice_lane_close(one.lane));
    }
    ASSERT_OK(sluice_sequence_destroy(sequence));
    assert_added(array, tile, 2 * (passes + 1));
    ASSERT_OK(sluice_array_destroy(array));
    ASSERT_OK(sluice_context_destroy(context));
}

/* The tasks need all of the budget, and wait behind an acquired tile. */
static void a_lane_leaves_waiting_tasks_their_room(void) {
    const int64_t tile = 1 << 17;
    sluice_context *context = open_context("sim", "device-memory", "1M", NULL);
    sluice_array *array;
    sluice_sequence *sequence;
    sluice_hold *hold;
    ASSERT_OK(sluice_array_scratch(context, &(sluice_extent){SLUICE_F64, 1, {2 * tile}}, &array));
    ASSERT_OK(sluice_array_acquire(array, &(sluice_box){{0}, {1}}, SLUICE_WRITE, &(sluice_tile){0},
                                   &hold));
    ASSERT_OK(sluice_sequence_create(context, &sequence));
    add_to_tiles(sequence, array, tile, true);
    tally_prepare(&one, SLUICE_LANE_GRAPH);
    ASSERT_FAILS(open_one(context), SLUICE_ERROR_MEMORY, "work under way");
    sluice_array_release(hold);
    ASSERT_OK(sluice_sequence_destroy(sequence));
    ASSERT_OK(open_one(context));
    ASSERT_OK(sluice_lane_close(one.lane));
    assert_added(array, tile, 1);
    ASSERT_OK(sluice_array_destroy(array));
    ASSERT_OK(sluice_context_destroy(context));
}

static void the_budget_that_a_refusal_names_is_enough(void) {
    static const char *const names[] = {"device-memory", "host-memory"};
    for (int i = 0; i < 2; i++) {
        sluice_context *context = open_context("sim", names[i], i ? "1M" : "8K", NULL);
        tally_prepare(&one, SLUICE_LANE_GRAPH);
        ASSERT_FAILS(open_one(context), SLUICE_ERROR_INPUT, names[i]);
        char bytes[32];
        CU_ASSERT_EQUAL_FATAL(sscanf(strstr(sluice_last_error(), "works"), "works is %31s", bytes),
                              1);
        ASSERT_OK(sluice_context_destroy(context));
        context = open_context("sim", names[i], bytes, NULL);
        ASSERT_OK(open_one(context));
        CU_ASSERT(sluice_context_totals(context).peak_device_bytes >= (int64_t)sizeof one.sums);
        CU_ASSERT(sluice_context_totals(context).peak_host_bytes >= 16 * (int64_t)sizeof one.sums);
        ASSERT_OK(sluice_lane_close(one.lane));
        ASSERT_OK(sluice_context_destroy(context));
    }
}

static void a_budget_for_other_work_counts_the_lanes(void) {
    const int64_t room = 4 << 20;
    static const char *const names[] = {"host-memory", "device-memory"};
    for (int i = 0; i < 2; i++) {
        char budget[32] = "4M";
        for (int attempt = 0; attempt < 2; attempt++) {
            sluice_context *context = open_context("sim", names[i], budget, NULL);
            tally_prepare(&one, SLUICE_LANE_GRAPH);
            ASSERT_OK(open_one(context));
            CU_ASSERT_EQUAL(sluice_device_describe(context, i).tile_room >= room, attempt == 1);
            snprintf(budget, sizeof budget, "%lld", (long long)sluice_budget_for(context, i, room));
            ASSERT_OK(sluice_lane_close(one.lane));
            ASSERT_OK(sluice_context_destroy(context));
        }
    }
}

/* Its 8 MiB of pinned memory are one copy unless they are cut, and the second copy fails. */
static sluice_status upload_beside(sluice_lane_isolation isolation) {
    const int64_t count = 1 << 20;
    sluice_context *context = open_context("sim", NULL);
    double *values = calloc(count, sizeof *values);
    ASSERT_OK(sluice_sim_claim(context, 1, values, count * (int64_t)sizeof *values, false));
    tally_prepare(&one, SLUICE_LANE_GRAPH);
    one.settings.isolation = isolation;
    ASSERT_OK(open_one(context));
    configure_sims(context,
                   (sluice_sim_behaviour){.fault = SLUICE_SIM_FAIL_COPY, .fault_after = 1});
    sluice_array *array;
    sluice_sequence *sequence;
    ASSERT_OK(sluice_array_wrap(context, &(sluice_extent){SLUICE_F64, 1, {count}}, values, NULL,
                                SLUICE_READ_WRITE, &array));
    ASSERT_OK(sluice_sequence_create(context, &sequence));
    add_to_tiles(sequence, array, count, false);
    sluice_status status = sluice_sequence_destroy(sequence);
    sluice_array_destroy(array);
    ASSERT_OK(sluice_lane_close(one.lane));
    ASSERT_OK(sluice_context_destroy(context));
    free(values);
    return status;
}

static void copies_are_cut_beside_all_but_plain_lanes(void) {
    CU_ASSERT_EQUAL(upload_beside(SLUICE_LANE_PLAIN), SLUICE_OK);
    CU_ASSERT_EQUAL(upload_beside(SLUICE_LANE_PRIORITY), SLUICE_ERROR_DEVICE);
}

int main(void) {
    static const test_case cases[] = {TEST_CASE(tiles_make_way_for_a_lanes_memory),
                                      TEST_CASE(pinned_tiles_make_way_too),
                                      TEST_CASE(a_lane_leaves_waiting_tasks_their_room),
                                      TEST_CASE(the_budget_that_a_refusal_names_is_enough),
                                      TEST_CASE(a_budget_for_other_work_counts_the_lanes),
                                      TEST_CASE(copies_are_cut_beside_all_but_plain_lanes)};
    return RUN_TESTS(cases);
}
