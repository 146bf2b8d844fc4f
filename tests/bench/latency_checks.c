/* `sluice-bench latency` notices a wrong frame, and drops do not improve its figures. */
#include "harness.h"
#include "latency/distribution.h"
#include "latency/feed.h"
#include "results.h"

#include <stdlib.h>
#include <string.h>

enum { FRAMES = 12, SPOILED_FRAME = 7 };

static camera *source;

static void calibrate_as(int lane, int64_t frame_number, int64_t number, int threads,
                         quad *output) {
    static quad input[FRAME_QUADS], dark[FRAME_QUADS], gain[FRAME_QUADS];
    memcpy(input, camera_frame(source, lane, frame_number), sizeof input);
    memcpy(dark, source->dark, sizeof dark);
    memcpy(gain, source->gain, sizeof gain);
    memset(output, 0xff, sizeof input);
    for (int thread = 0; thread < threads; thread++)
        calibrate((calibration){dark, gain}, input, output, number, thread, threads);
}

static quad result[FRAME_QUADS];

static void any_number_of_threads_covers_a_frame(void) {
    static const int counts[] = {1, 1024, 7 * 1024, 8 * 1024, 132 * 1024};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        calibrate_as(3, MAX_FRAMES, MAX_FRAMES, counts[i], result);
        ASSERT_OK(camera_check(source, 3, MAX_FRAMES, (const float *)result));
    }
}

static void another_frame_lane_or_number_is_noticed(void) {
    static const int mistakes[][3] = {{0, 70, 70}, {1, 6, 70}, {1, 70, 6}};
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        calibrate_as(mistakes[i][0], mistakes[i][1], mistakes[i][2], 1, result);
        CU_ASSERT_EQUAL(camera_check(source, 1, 70, (const float *)result), SLUICE_ERROR_DEVICE);
    }
}

static sluice_status spoil_last_pixel(const sluice_call *call) {
    const int64_t *counts = call->tiles[SLUICE_LANE_COUNTS].data;
    float *last = (float *)call->tiles[SLUICE_LANE_OUTPUT].data + FRAME_PIXELS - 1;
    if (counts[0] == SPOILED_FRAME)
        *last = nextafterf(*last, INFINITY);
    return SLUICE_OK;
}

/* All frames are overdue, and the checker starts only once `backlog` of them have been sent. */
static sluice_status run_feed(const sluice_lane_settings *settings, int backlog, feed *running) {
    sluice_context *context = open_context("cpu", NULL);
    *running = (feed){.source = source, .frames = FRAMES, .first_due = sluice_seconds() - 1};
    ASSERT_OK(sluice_lane_open(context, settings, &running->lane));
    for (; running->sent < backlog; running->sent++)
        ASSERT_OK(sluice_lane_send(running->lane, running->first_due,
                                   camera_frame(source, 0, running->sent)));
    feed_ask_to_stop(running);
    ASSERT_OK(feed_start(running));
    sluice_status status = feed_join(running);
    CU_ASSERT(running->measured);
    ASSERT_OK(sluice_lane_close(running->lane));
    ASSERT_OK(sluice_context_destroy(context));
    return status;
}

static void one_wrong_bit_fails_the_feed(void) {
    static const sluice_operation spoil = {.name = "spoil", .cpu = spoil_last_pixel};
    sluice_lane_settings settings = camera_lane_settings(source);
    const sluice_lane_stage stages[] = {settings.stages[0], {.operation = &spoil}};
    settings.stages = stages;
    settings.stage_count = 2;
    settings.depth = FRAMES;
    feed running;
    ASSERT_FAILS(run_feed(&settings, 0, &running), SLUICE_ERROR_DEVICE, "frame 7 is wrong in 1 of");
}

static void frames_past_a_full_queue_are_counted(void) {
    sluice_lane_settings settings = camera_lane_settings(source);
    settings.depth = 5;
    feed running;
    ASSERT_OK(run_feed(&settings, FRAMES, &running));
    sluice_latency_summary summary = sluice_latencies_summarise(&running.latencies);
    CU_ASSERT_EQUAL(summary.frames, FRAMES);
    CU_ASSERT_EQUAL(summary.dropped, FRAMES - 5);
    CU_ASSERT_EQUAL(summary.missed, FRAMES);
}

/* Frames of 10, 20, ... 1000 microseconds, of which the slowest are dropped. */
static json_t *figures_with(int drops) {
    sluice_latencies latencies = {0};
    for (int i = 1; i <= 100; i++)
        sluice_latencies_add(&latencies, i > 100 - drops ? INFINITY : 1e-5 * i, FRAME_SECONDS);
    json_t *row = json_object();
    set_distribution(row, &latencies);
    return row;
}

static void drops_rank_as_the_slowest_frames(void) {
    static const struct {
        const char *key;
        double microseconds;
        int fewest_drops_that_hide_it;
    } figures[] = {{"median_us", 500, 51},  {"p99_us", 990, 2}, {"p999_us", 1000, 1},
                   {"maximum_us", 1000, 1}, {"tail_us", 50, 1}, {"flatness_us", 800, 11}};
    for (int drops = 0; drops <= 100; drops++) {
        json_t *row = figures_with(drops);
        for (size_t i = 0; i < sizeof figures / sizeof *figures; i++) {
            double found = get_figure(row, figures[i].key);
            CU_ASSERT(drops < figures[i].fewest_drops_that_hide_it
                          ? fabs(found - figures[i].microseconds) < 4.5
                          : isnan(found));
        }
        if (drops > 0 && drops < 100)
            CU_ASSERT_DOUBLE_EQUAL(get_figure(json_object_get(row, "answered"), "maximum_us"),
                                   10 * (100 - drops), 1e-6);
        json_decref(row);
    }
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(any_number_of_threads_covers_a_frame),
        TEST_CASE(another_frame_lane_or_number_is_noticed),
        TEST_CASE(one_wrong_bit_fails_the_feed),
        TEST_CASE(frames_past_a_full_queue_are_counted),
        TEST_CASE(drops_rank_as_the_slowest_frames),
    };
    source = camera_create();
    int status = source ? RUN_TESTS(cases) : EXIT_FAILURE;
    free(source);
    return status;
}
