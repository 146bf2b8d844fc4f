#include "feed.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* A frame for the host is written in place, which keeps this thread out of the driver. */
static sluice_status send_frame(const feed *running, int64_t number, double due) {
    const float *frame = camera_frame(running->source, running->index, number);
    if (running->to_card)
        return sluice_lane_send(running->lane, due, frame);
    void *slot = NULL;
    SLUICE_TRY(sluice_lane_claim(running->lane, due, &slot));
    if (slot)
        memcpy(slot, frame, FRAME_PIXELS * sizeof *frame);
    return sluice_lane_submit(running->lane);
}

static sluice_status send_frames(feed *running) {
    for (; running->sent < running->frames || !running->stopping; running->sent++) {
        int64_t number = running->sent;
        double due = running->first_due + (double)number * FRAME_SECONDS;
        SLUICE_TRY(send_frame(running, number, due));
        running->sent_late += number < running->frames && sluice_seconds() > due;
    }
    return SLUICE_OK;
}

static sluice_status check_results(feed *running) {
    for (;; running->reported++) {
        sluice_lane_result result;
        SLUICE_TRY(sluice_lane_take(running->lane, INFINITY, &result));
        if (result.outcome == SLUICE_LANE_ENDED)
            return SLUICE_OK;
        if (result.number != running->reported)
            return sluice_fail(SLUICE_ERROR_DEVICE, "frame %" PRId64 " came in place of %" PRId64,
                               result.number, running->reported);
        if (result.outcome != SLUICE_LANE_DROPPED)
            SLUICE_TRY(camera_check(running->source, running->index, result.number, result.output));
        if (result.number < running->frames)
            sluice_latencies_add(&running->latencies, result.latency, FRAME_SECONDS);
        if (result.number == running->frames - 1)
            running->measured = true;
    }
}

/* Finishing the lane ends the other thread too. */
static sluice_status run_sender(void *self) {
    feed *running = self;
    sluice_status status = send_frames(running);
    sluice_lane_finish(running->lane);
    return status;
}

static sluice_status run_checker(void *self) {
    feed *running = self;
    sluice_status status = check_results(running);
    sluice_lane_finish(running->lane);
    running->measured = true;
    return status;
}

sluice_status feed_start(feed *running) {
    SLUICE_TRY(side_thread_start(&running->sender, run_sender, running));
    return side_thread_start(&running->checker, run_checker, running);
}

void feed_ask_to_stop(feed *running) {
    running->stopping = true;
}

sluice_status feed_join(feed *running) {
    /* The checker's failure comes first, since it also gets the sender refused. */
    sluice_status status = side_thread_join(SLUICE_OK, &running->checker);
    status = side_thread_join(status, &running->sender);
    if (status != SLUICE_OK)
        return sluice_fail(status, "lane %d: %s", running->index + 1, sluice_last_error());
    if (running->checker.started && running->reported != running->sent)
        return sluice_fail(SLUICE_ERROR_DEVICE,
                           "lane %d reported %" PRId64 " of %" PRId64 " frames", running->index + 1,
                           running->reported, running->sent);
    return SLUICE_OK;
}
