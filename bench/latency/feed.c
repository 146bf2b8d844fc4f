#include "feed.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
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
static void end_thread(feed *running, feed_thread *ending, sluice_status status) {
    ending->status = status;
    snprintf(ending->message, sizeof ending->message, "%s", sluice_last_error());
    sluice_lane_finish(running->lane);
}

static void *run_sender(void *self) {
    feed *running = self;
    end_thread(running, &running->sender, send_frames(running));
    return NULL;
}

static void *run_checker(void *self) {
    feed *running = self;
    end_thread(running, &running->checker, check_results(running));
    running->measured = true;
    return NULL;
}

static sluice_status start_thread(feed *running, feed_thread *starting, void *(*run)(void *)) {
    int error = pthread_create(&starting->thread, NULL, run, running);
    starting->started = error == 0;
    return error ? sluice_fail(SLUICE_ERROR_MEMORY, "cannot start a thread: %s", strerror(error))
                 : SLUICE_OK;
}

sluice_status feed_start(feed *running) {
    SLUICE_TRY(start_thread(running, &running->sender, run_sender));
    return start_thread(running, &running->checker, run_checker);
}

void feed_ask_to_stop(feed *running) {
    running->stopping = true;
}

sluice_status feed_join(feed *running) {
    /* The checker's failure comes first, since it also gets the sender refused. */
    const feed_thread *failed = NULL, *threads[] = {&running->sender, &running->checker};
    for (int i = 0; i < 2; i++) {
        if (threads[i]->started)
            pthread_join(threads[i]->thread, NULL);
        if (threads[i]->status != SLUICE_OK)
            failed = threads[i];
    }
    if (failed)
        return sluice_fail(failed->status, "lane %d: %s", running->index + 1, failed->message);
    if (running->checker.started && running->reported != running->sent)
        return sluice_fail(SLUICE_ERROR_DEVICE,
                           "lane %d reported %" PRId64 " of %" PRId64 " frames", running->index + 1,
                           running->reported, running->sent);
    return SLUICE_OK;
}
