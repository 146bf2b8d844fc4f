/* Lanes on any device: results, order and queues. */
#include "tally_lane.h"

#include <harness.h>
#include <math.h>
#include <sluice/tile_blas.h>
#include <string.h>

static sluice_context *context;
static tally_lane only;
static tally_lane *const one = &only;

static void open_lane(tally_lane *self) {
    ASSERT_OK(sluice_lane_open(context, &self->settings, &self->lane));
}

static sluice_device_kind kind_of(const tally_lane *self) {
    return sluice_device_describe(context, sluice_lane_describe(self->lane).device).kind;
}

static void every_mode_and_isolation_gives_the_same_results(void) {
    FOR_MODES(mode) {
        for (int isolation = 0; isolation <= SLUICE_LANE_PLAIN; isolation++) {
            tally_prepare(one, mode);
            one->settings.isolation = isolation;
            one->settings.depth = 3;
            one->settings.input_on_device = isolation == SLUICE_LANE_PRIORITY;
            open_lane(one);
            one->arguments.salt = -1; /* the lane has its own copy */
            sluice_lane_info info = sluice_lane_describe(one->lane);
            bool falls_back = isolation == SLUICE_LANE_PARTITION && kind_of(one) != SLUICE_CUDA;
            CU_ASSERT_EQUAL(info.isolation, falls_back ? SLUICE_LANE_PRIORITY : isolation);
            CU_ASSERT_STRING_EQUAL(falls_back ? "" : info.reason, "");
            CU_ASSERT_EQUAL(strstr(info.reason, "partition") != NULL, falls_back);
            CU_ASSERT_EQUAL(info.multiprocessors, info.isolation == SLUICE_LANE_PARTITION ? 8 : 0);
            tally_pass(one, 20);
            CU_ASSERT_EQUAL(tally_summary(one).frames, 20);
            CU_ASSERT_EQUAL(tally_summary(one).missed, 0);
            ASSERT_OK(sluice_lane_close(one->lane));
        }
    }
}

static void stages_run_in_order(void) {
    tally_prepare(one, SLUICE_LANE_GRAPH);
    one->settings.stage_count = 2;
    one->state.initial = NULL;
    memset(one->sums, 0, sizeof one->sums);
    sluice_context_reset_counters(context);
    open_lane(one);
    tally_pass(one, 20);
    ASSERT_OK(sluice_lane_close(one->lane));
    CU_ASSERT_EQUAL(sluice_context_totals(context).tasks, 40);
}

enum { EDGE = 48, CELLS = EDGE * EDGE };
static int handles_made, handles_destroyed;

static sluice_status make_handle(void *stream, void **handle) {
    handles_made++;
    return sluice_card_blas_create(stream, handle);
}

static void destroy_handle(void *handle) {
    handles_destroyed++;
    sluice_card_blas_destroy(handle);
}

/* The arguments name a tile, and the one that gets its product with the weights. */
static sluice_dots dots_of(const sluice_call *call) {
    const int *tiles = call->arguments;
    return (sluice_dots){.type = SLUICE_F64,
                         .rows = EDGE,
                         .columns = EDGE,
                         .depth = EDGE,
                         .scale = 1,
                         .a = call->tiles[tiles[0]].data,
                         .b = call->tiles[SLUICE_LANE_STATE].data,
                         .out = call->tiles[tiles[1]].data,
                         .a_pitch = EDGE,
                         .b_pitch = EDGE,
                         .out_pitch = EDGE};
}

static sluice_status weigh_on_host(const sluice_call *call) {
    const sluice_dots dots = dots_of(call);
    SLUICE_TRY(sluice_host_dots_begin());
    sluice_host_dots(&dots);
    sluice_host_dots_end();
    return SLUICE_OK;
}

static sluice_status weigh_on_card(const sluice_call *call) {
    const sluice_dots dots = dots_of(call);
    return sluice_card_dots(&dots, call);
}

/* The weights double each row and turn it by one place. */
static void stages_share_a_library_handle(void) {
    static const sluice_operation weighing = {"weigh", weigh_on_host, weigh_on_card, make_handle,
                                              destroy_handle};
    static const int first[] = {SLUICE_LANE_INPUT, SLUICE_LANE_STATE + 1};
    static const int second[] = {SLUICE_LANE_STATE + 1, SLUICE_LANE_OUTPUT};
    static double weights[CELLS], frame[CELLS];
    for (int i = 0; i < EDGE; i++)
        weights[i * EDGE + (i + 1) % EDGE] = 2;
    sluice_lane_settings settings = sluice_lane_settings_default();
    settings.input = settings.output = (sluice_extent){SLUICE_F64, 2, {EDGE, EDGE}};
    settings.stages = (sluice_lane_stage[]){{&weighing, first, sizeof first, 0},
                                            {&weighing, second, sizeof second, 0}};
    settings.states = (sluice_lane_state[]){{settings.input, weights}, {settings.input, NULL}};
    settings.stage_count = settings.state_count = 2;
    settings.watchdog = 120;
    ASSERT_OK(sluice_lane_open(context, &settings, &one->lane));
    for (int number = 0; number < 20; number++) {
        sluice_lane_result result;
        for (int i = 0; i < CELLS; i++)
            frame[i] = number + i;
        ASSERT_OK(sluice_lane_send(one->lane, sluice_seconds(), frame));
        ASSERT_OK(sluice_lane_take(one->lane, INFINITY, &result));
        CU_ASSERT_EQUAL_FATAL(result.outcome, SLUICE_LANE_ANSWERED);
        int wrong = 0;
        for (int i = 0; i < CELLS; i++)
            wrong += ((const double *)result.output)[i] != 4 * frame[i - i % EDGE + (i + 2) % EDGE];
        CU_ASSERT_EQUAL(wrong, 0);
    }
    CU_ASSERT_EQUAL(handles_made, kind_of(one) == SLUICE_CUDA);
    ASSERT_OK(sluice_lane_close(one->lane));
    CU_ASSERT_EQUAL(handles_destroyed, handles_made);
}

static void latency_counts_from_when_a_frame_is_due(void) {
    FOR_MODES(mode) {
        tally_prepare(one, mode);
        one->settings.deadline = 500;
        open_lane(one);
        double due = sluice_seconds() + 0.13; /* several leases away */
        ASSERT_OK(tally_send(one, due));
        ASSERT_OK(tally_send(one, due - 1000));
        tally_take(one);
        CU_ASSERT(sluice_seconds() >= due);
        tally_take(one);
        CU_ASSERT(tally_summary(one).maximum >= 1000);
        CU_ASSERT_EQUAL(tally_summary(one).missed, 1);
        CU_ASSERT_EQUAL(tally_summary(one).dropped, 0);
        ASSERT_OK(sluice_lane_close(one->lane));
    }
}

/* Frame 0 is far off and holds up 1 and 2, which fill the queue. Then 3 and 4 are due. */
static void overfill(sluice_lane_policy policy) {
    tally_prepare(one, SLUICE_LANE_GRAPH);
    one->settings.depth = 3;
    one->settings.policy = policy;
    open_lane(one);
    for (int i = 0; i < 5; i++)
        ASSERT_OK(tally_send(one, sluice_seconds() + (i < 2 ? 1000 : 0)));
    CU_ASSERT_EQUAL(tally_summary(one).dropped, 2);
    CU_ASSERT_EQUAL(tally_summary(one).missed, 2);
    CU_ASSERT_EQUAL(sluice_lane_describe(one->lane).free_slots, 0);
}

static void a_full_queue_follows_its_policy(void) {
    overfill(SLUICE_LANE_DROP_OLDEST);
    sluice_lane_finish(one->lane);
    for (int i = 0; i < 5; i++)
        CU_ASSERT_EQUAL(tally_take(one), i < 2 ? SLUICE_LANE_DROPPED : SLUICE_LANE_ANSWERED);
    CU_ASSERT_EQUAL(tally_take(one), SLUICE_LANE_ENDED);
    ASSERT_OK(sluice_lane_close(one->lane));

    overfill(SLUICE_LANE_DROP_NEWEST);
    sluice_lane_result result;
    ASSERT_OK(sluice_lane_take(one->lane, 0.001, &result));
    CU_ASSERT_EQUAL(result.outcome, SLUICE_LANE_NOT_YET); /* the drops come after frame 0 */
    ASSERT_OK(sluice_lane_close(one->lane));
}

static void claims_are_filled_in_place(void) {
    tally_prepare(one, SLUICE_LANE_PERSISTENT);
    open_lane(one);
    void *input = NULL;
    void *second = NULL;
    ASSERT_FAILS(sluice_lane_claim(one->lane, NAN, &input), SLUICE_ERROR_INPUT, "due at nan");
    ASSERT_OK(sluice_lane_claim(one->lane, 0, &input));
    ASSERT_FAILS(sluice_lane_claim(one->lane, 0, &second), SLUICE_ERROR_INPUT, "submit");
    CU_ASSERT_EQUAL((uintptr_t)input % 256, 0);
    tally_fill(input, 0);
    ASSERT_OK(sluice_lane_submit(one->lane));
    ASSERT_OK(sluice_lane_claim(one->lane, 0, &input));
    sluice_lane_finish(one->lane);
    ASSERT_FAILS(sluice_lane_claim(one->lane, 0, &input), SLUICE_ERROR_INPUT, "finished");
    CU_ASSERT_EQUAL(tally_take(one), SLUICE_LANE_ANSWERED);
    CU_ASSERT_EQUAL(tally_take(one), SLUICE_LANE_DROPPED);
    CU_ASSERT_EQUAL(tally_take(one), SLUICE_LANE_ENDED);
    ASSERT_OK(sluice_lane_close(one->lane));
}

static void calls_out_of_turn_lose_nothing(void) {
    tally_prepare(one, SLUICE_LANE_GRAPH);
    open_lane(one);
    sluice_lane_result result;
    ASSERT_FAILS(sluice_lane_take(one->lane, NAN, &result), SLUICE_ERROR_INPUT, "nan seconds");
    ASSERT_OK(sluice_lane_take(one->lane, -1, &result));
    CU_ASSERT_EQUAL(result.outcome, SLUICE_LANE_NOT_YET);
    ASSERT_FAILS(sluice_lane_send(one->lane, INFINITY, one->sums), SLUICE_ERROR_INPUT, "due at");
    ASSERT_FAILS(sluice_lane_send(one->lane, 0, NULL), SLUICE_ERROR_INPUT, "no frame");
    for (int i = 0; i < 2; i++) {
        ASSERT_OK(sluice_lane_submit(one->lane));
        sluice_lane_release(one->lane);
        ASSERT_OK(tally_send(one, -1));
    }
    for (int i = 0; i < 4; i++) {
        sluice_lane_finish(one->lane);
        CU_ASSERT_EQUAL(tally_take(one), i < 2 ? SLUICE_LANE_ANSWERED : SLUICE_LANE_ENDED);
    }
    CU_ASSERT_EQUAL(tally_summary(one).frames, 2);
    CU_ASSERT_EQUAL(sluice_lane_describe(one->lane).free_slots, one->settings.depth);
    ASSERT_OK(sluice_lane_close(one->lane));
}

static void a_card_refuses_a_persistent_kernel_that_does_not_poll(void) {
    tally_prepare(one, SLUICE_LANE_PERSISTENT);
    one->settings.stages = &one->stages[1];
    sluice_status status = sluice_lane_open(context, &one->settings, &one->lane);
    if (sluice_device_describe(context, 1).kind == SLUICE_CUDA)
        ASSERT_FAILS(status, SLUICE_ERROR_INPUT, "negate does not poll");
    else
        ASSERT_OK(status);
    ASSERT_OK(sluice_lane_close(one->lane));
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(every_mode_and_isolation_gives_the_same_results),
        TEST_CASE(stages_run_in_order),
        TEST_CASE(stages_share_a_library_handle),
        TEST_CASE(latency_counts_from_when_a_frame_is_due),
        TEST_CASE(a_full_queue_follows_its_policy),
        TEST_CASE(claims_are_filled_in_place),
        TEST_CASE(calls_out_of_turn_lose_nothing),
        TEST_CASE(a_card_refuses_a_persistent_kernel_that_does_not_poll)};
    return run_in_context(argc, argv, &context, cases, sizeof cases / sizeof *cases);
}
