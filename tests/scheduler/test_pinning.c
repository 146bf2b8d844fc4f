/* A scratch array that crosses the link again and again, so that the host's cache is pinned under
 * it. A tile is longer than a segment, its rows are padded, and a sim refuses a copy that spans two
 * segments. */
#include "harness.h"

enum { TILES = 4, ROWS = 45, COLUMNS = 1001, PASSES = 10 };

static double value_after(int64_t pass, int64_t row, int64_t column) {
    return (double)((pass * TILES * ROWS + row) * COLUMNS + column);
}

/* Counts the cells that are not as `pass` left them, and then gives them the next one's values. */
static int64_t step_tile(const sluice_tile *tile, int64_t pass, bool writes) {
    int64_t wrong = 0;
    for (int64_t i = 0; i < tile->shape[0]; i++) {
        for (int64_t j = 0; j < tile->shape[1]; j++) {
            double *cell = (double *)tile->data + i * tile->strides[0] + j;
            int64_t row = tile->origin[0] + i, column = tile->origin[1] + j;
            wrong += pass > 0 && *cell != value_after(pass, row, column);
            if (writes)
                *cell = value_after(pass + 1, row, column);
        }
    }
    return wrong;
}

static sluice_status step(const sluice_call *call) {
    return step_tile(call->tiles, *(const int64_t *)call->arguments, true) == 0
               ? SLUICE_OK
               : sluice_fail(SLUICE_ERROR_INPUT, "a tile arrived with wrong values");
}

static void submit_step(sluice_sequence *sequence, sluice_array *array, sluice_box box,
                        int64_t pass) {
    static const sluice_operation stepping = {.name = "step", .cpu = step};
    const sluice_operand part = {array, box, .access = pass > 0 ? SLUICE_READ_WRITE : SLUICE_WRITE};
    ASSERT_OK(
        sluice_submit(sequence, &(sluice_task){&stepping, &part, 1, &pass, sizeof pass, {0}}));
    ASSERT_OK(sluice_spill(sequence, array, &box));
}

/* The last pass takes each tile in two parts, whose rows are shorter than those on the host. */
static void run_pass(sluice_context *context, sluice_array *array, int64_t pass) {
    sluice_sequence *sequence;
    ASSERT_OK(sluice_sequence_create(context, &sequence));
    int64_t cut = pass == PASSES - 1 ? COLUMNS / 3 : 0;
    for (int64_t row = 0; row < (int64_t)TILES * ROWS; row += ROWS)
        submit_step(sequence, array, (sluice_box){{row, cut}, {row + ROWS, COLUMNS}}, pass);
    for (int64_t row = 0; cut > 0 && row < (int64_t)TILES * ROWS; row += ROWS)
        submit_step(sequence, array, (sluice_box){{row, 0}, {row + ROWS, cut}}, pass);
    ASSERT_OK(sluice_sequence_destroy(sequence));
}

/* Returns the first sim's direct copies, in the segments where the tiles start. */
static int64_t check_tiles(sluice_context *context, sluice_array *array) {
    int64_t direct = 0;
    for (int64_t row = 0; row < (int64_t)TILES * ROWS; row += ROWS) {
        sluice_tile tile;
        sluice_hold *hold;
        int64_t copies;
        ASSERT_OK(sluice_array_acquire(array, &(sluice_box){{row, 0}, {row + ROWS, COLUMNS}},
                                       SLUICE_READ, &tile, &hold));
        CU_ASSERT(tile.strides[0] > COLUMNS);
        CU_ASSERT_EQUAL(step_tile(&tile, PASSES, false), 0);
        ASSERT_OK(sluice_sim_count_copies(context, 1, tile.data, &copies));
        direct += copies;
        sluice_array_release(hold);
    }
    return direct;
}

static int64_t cross_often(const char *devices, sluice_sim_behaviour behaviour) {
    sluice_context *context =
        open_context(devices, "host-memory", "8M", "device-memory", "512K", "movers", "2", NULL);
    configure_sims(context, behaviour);
    sluice_array *array;
    ASSERT_OK(sluice_array_scratch(
        context, &(sluice_extent){SLUICE_F64, 2, {(int64_t)TILES * ROWS, COLUMNS}}, &array));
    for (int64_t pass = 0; pass < PASSES; pass++)
        run_pass(context, array, pass);
    int64_t direct = check_tiles(context, array);
    ASSERT_OK(sluice_array_destroy(array));
    ASSERT_OK(sluice_context_destroy(context));
    return direct;
}

static void busy_segments_go_directly(void) {
    CU_ASSERT(cross_often("sim", (sluice_sim_behaviour){.max_delay_us = 20}) > 0);
    cross_often("sim,sim", (sluice_sim_behaviour){.max_delay_us = 20});
}

static void segments_that_cannot_be_pinned_are_packed(void) {
    sluice_sim_behaviour failing = {.fault = SLUICE_SIM_FAIL_PINNING};
    CU_ASSERT_EQUAL(cross_often("sim", failing), 0);
    for (failing.fault_after = 3; failing.fault_after < 12; failing.fault_after += 4)
        cross_often("sim", failing);
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(busy_segments_go_directly),
        TEST_CASE(segments_that_cannot_be_pinned_are_packed),
    };
    return RUN_TESTS(cases);
}
