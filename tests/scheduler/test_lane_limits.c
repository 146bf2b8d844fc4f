/* What lanes refuse, and how they fail. */
#include "tally_lane.h"

#include <harness.h>
#include <math.h>
#include <semaphore.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static tally_lane one, other;

static sluice_status open_one(sluice_context *context) {
    return sluice_lane_open(context, &one.settings, &one.lane);
}

#define ASSERT_REFUSED(change, words)                                                              \
    (tally_prepare(&one, SLUICE_LANE_GRAPH), (change),                                             \
     ASSERT_FAILS(open_one(context), SLUICE_ERROR_INPUT, words))

static void wrong_settings_are_named(void) {
    static const sluice_operation bodiless = {.name = "bodiless"};
    sluice_context *context = open_context("sim", NULL);
    sluice_lane_settings *settings = &one.settings;
    ASSERT_FAILS(sluice_lane_open(context, NULL, &one.lane), SLUICE_ERROR_INPUT, "settings");
    ASSERT_REFUSED(settings->depth = 0, "depth must be from 1 to 4096, not 0");
    ASSERT_REFUSED(settings->policy = 3, "policy");
    ASSERT_REFUSED(settings->isolation = 3, "isolation");
    ASSERT_REFUSED(settings->mode = 2, "mode");
    ASSERT_REFUSED(settings->multiprocessors = -8, "multiprocessors");
    ASSERT_REFUSED(settings->deadline = NAN, "deadline");
    ASSERT_REFUSED(settings->watchdog = 0, "watchdog");
    ASSERT_REFUSED(settings->device = 2, "device must be from 0 to 1");
    ASSERT_REFUSED(settings->device = 0, "needs cpu in the list");
    ASSERT_REFUSED(settings->input.shape[0] = 0, "input");
    ASSERT_REFUSED(settings->output.rank = 6, "output: an array has 1 to 5 axes");
    ASSERT_REFUSED(one.state.extent.shape[0] = INT64_MAX / 16, "state");
    ASSERT_REFUSED(settings->states = NULL, "no states");
    ASSERT_REFUSED(settings->stages = NULL, "stage 0");
    ASSERT_REFUSED(one.stages->arguments = NULL, "arguments");
    ASSERT_REFUSED(one.stages->workspace_bytes = -1, "workspace_bytes");
    ASSERT_REFUSED(one.stages->operation = &bodiless, "no body");
    ASSERT_REFUSED((settings->stage_count = 2, settings->mode = SLUICE_LANE_PERSISTENT),
                   "one stage");
    ASSERT_OK(sluice_context_destroy(context));
}

static void assert_partition(const tally_lane *self, int own, int others, const char *reason) {
    sluice_lane_info info = sluice_lane_describe(self->lane);
    CU_ASSERT_EQUAL(info.isolation, own ? SLUICE_LANE_PARTITION : SLUICE_LANE_PRIORITY);
    CU_ASSERT(info.multiprocessors == own && info.other_multiprocessors == others);
    CU_ASSERT_PTR_NOT_NULL(strstr(info.reason, reason));
}

static void a_lane_with_no_partition_says_why(void) {
    sluice_context *context = open_context("sim", NULL);
    sluice_sim_behaviour card = {.multiprocessors = 28};
    configure_sims(context, card);
    tally_prepare(&one, SLUICE_LANE_GRAPH);
    tally_prepare(&other, SLUICE_LANE_GRAPH);
    one.settings.multiprocessors = 9;
    ASSERT_OK(open_one(context));
    ASSERT_OK(sluice_lane_open(context, &other.settings, &other.lane));
    assert_partition(&one, 16, 12, "");
    assert_partition(&other, 0, 0, "only 0 of its 28 multiprocessors");
    ASSERT_OK(sluice_lane_close(one.lane));
    /* The other work's partition fails, then the lane's own, and then neither. */
    card.fault = SLUICE_SIM_FAIL_PARTITION;
    for (card.fault_after = 0; card.fault_after <= 2; card.fault_after++) {
        configure_sims(context, card);
        tally_prepare(&one, SLUICE_LANE_GRAPH);
        ASSERT_OK(open_one(context));
        if (card.fault_after < 2)
            assert_partition(&one, 0, 0, "injected fault");
        else
            assert_partition(&one, 8, 20, "");
        tally_pass(&one, 2);
        ASSERT_OK(sluice_lane_close(one.lane));
    }
    tally_pass(&other, 2);
    ASSERT_OK(sluice_lane_close(other.lane));
    ASSERT_OK(sluice_context_destroy(context));
}

static void an_opening_that_fails_leaves_nothing_behind(void) {
    sluice_context *context = open_context("sim", NULL);
    int64_t room = sluice_device_describe(context, 1).tile_room;
    FOR_MODES(mode) {
        for (int fault = SLUICE_SIM_FAIL_COPY; fault <= SLUICE_SIM_FAIL_PINNING; fault++) {
            configure_sims(context, (sluice_sim_behaviour){.fault = fault, .multiprocessors = 16});
            tally_prepare(&one, mode);
            bool is_memory = fault >= SLUICE_SIM_FAIL_GROWTH;
            ASSERT_FAILS(open_one(context), is_memory ? SLUICE_ERROR_MEMORY : SLUICE_ERROR_DEVICE,
                         is_memory ? "cannot get" : "injected fault");
            CU_ASSERT_PTR_NULL(one.lane);
            CU_ASSERT_EQUAL(sluice_device_describe(context, 1).tile_room, room);
        }
    }
    configure_sims(context, (sluice_sim_behaviour){.multiprocessors = 16});
    one.settings.input_on_device = true;
    ASSERT_OK(open_one(context));
    assert_partition(&one, 8, 8, "");
    configure_sims(context, (sluice_sim_behaviour){.fault = SLUICE_SIM_FAIL_COPY});
    ASSERT_FAILS(tally_send(&one, 0), SLUICE_ERROR_DEVICE, "injected fault");
    CU_ASSERT_EQUAL(tally_take(&one), SLUICE_LANE_DROPPED);
    tally_pass(&one, 2);
    ASSERT_OK(sluice_lane_close(one.lane));
    ASSERT_OK(sluice_context_destroy(context));
}

static sem_t may_end;

static sluice_status fail_second_frame(const sluice_call *call) {
    const int64_t *counts = call->tiles[SLUICE_LANE_COUNTS].data;
    return counts[0] == 1 ? sluice_fail(SLUICE_ERROR_SINGULAR, "a flat frame")
                          : tally_on_host(call);
}

static sluice_status hang_on_a_frame(const sluice_call *call) {
    if (((const int64_t *)call->tiles[SLUICE_LANE_INPUT].data)[1] != 0) {
        sem_wait(&may_end);
        usleep(30000);
    }
    return SLUICE_OK;
}

static void assert_failed(sluice_status status, const char *words) {
    sluice_lane_result result;
    ASSERT_FAILS(sluice_lane_take(one.lane, INFINITY, &result), status, words);
    ASSERT_FAILS(tally_send(&one, 0), status, words);
}

static void fail_frames_on(const char *devices, sluice_lane_mode mode) {
    static const sluice_operation failing = {.name = "failing", .cpu = fail_second_frame};
    static const sluice_operation hanging = {.name = "hanging", .cpu = hang_on_a_frame};
    sluice_context *context = open_context(devices, NULL);
    tally_prepare(&one, mode);
    one.stages->operation = &failing;
    ASSERT_OK(open_one(context));
    while (tally_send(&one, 0) == SLUICE_OK) /* the last waits for a slot until the failure */
        continue;
    CU_ASSERT_EQUAL(tally_take(&one), SLUICE_LANE_ANSWERED);
    assert_failed(SLUICE_ERROR_SINGULAR, "a flat frame");
    ASSERT_FAILS(sluice_lane_close(one.lane), SLUICE_ERROR_SINGULAR, "a flat frame");

    bool is_on_thread = strcmp(devices, "cpu") == 0; /* so it is judged only once it has ended */
    sem_init(&may_end, 0, is_on_thread);
    tally_prepare(&one, mode);
    one.stages->operation = &hanging;
    one.settings.watchdog = 0.02;
    ASSERT_OK(open_one(context));
    tally_send(&one, 0);
    assert_failed(SLUICE_ERROR_DEVICE, "watchdog of 0.02 s");
    sem_post(&may_end);
    ASSERT_FAILS(sluice_lane_close(one.lane), SLUICE_ERROR_DEVICE, "hanging");
    ASSERT_OK(sluice_context_destroy(context));
}

static void a_frame_that_fails_or_hangs_fails_the_lane(void) {
    FOR_MODES(mode) {
        fail_frames_on("cpu", mode);
        fail_frames_on("sim", mode);
    }
}

static void a_lane_outlasts_a_fork_and_keeps_its_context(void) {
    sluice_context *context = open_context("sim", NULL);
    tally_prepare(&one, SLUICE_LANE_GRAPH);
    ASSERT_OK(open_one(context));
    ASSERT_FAILS(sluice_context_destroy(context), SLUICE_ERROR_INPUT, "lanes");
    pid_t child = fork();
    if (child == 0)
        _exit(sluice_lane_close(one.lane) != SLUICE_OK ||
              sluice_device_describe(context, 1).held != 0 ||
              sluice_context_destroy(context) != SLUICE_OK);
    int status = -1;
    waitpid(child, &status, 0);
    CU_ASSERT_EQUAL(status, 0);
    tally_pass(&one, 2);
    ASSERT_OK(sluice_lane_close(one.lane));
    ASSERT_OK(sluice_context_destroy(context));
}

int main(void) {
    static const test_case cases[] = {TEST_CASE(wrong_settings_are_named),
                                      TEST_CASE(a_lane_with_no_partition_says_why),
                                      TEST_CASE(an_opening_that_fails_leaves_nothing_behind),
                                      TEST_CASE(a_frame_that_fails_or_hangs_fails_the_lane),
                                      TEST_CASE(a_lane_outlasts_a_fork_and_keeps_its_context)};
    return RUN_TESTS(cases);
}
