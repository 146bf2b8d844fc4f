/* Two threads for a lane: one sends it frames ahead of their time, and one checks its results. */
#ifndef BENCH_LATENCY_FEED_H
#define BENCH_LATENCY_FEED_H

#include "camera.h"
#include "side_thread.h"

#include <stdatomic.h>

/* Between frames, and also their deadline. */
#define FRAME_SECONDS 1e-3

typedef struct {
    /* Set before the start, with the rest zero. */
    sluice_lane *lane;
    const camera *source;
    int index;
    bool to_card;
    int64_t frames; /* that are measured; those that follow are only checked */
    double first_due;

    /* Of the measured frames, to be read after the stop. */
    sluice_latencies latencies;
    int64_t sent_late; /* that were handed over after they were due */

    int64_t sent, reported; /* of all frames */
    side_thread sender, checker;
    atomic_bool stopping;
    atomic_bool measured; /* the last of `frames` has been reported, or never will be */
} feed;

/* Stop the feed after a failure too. */
sluice_status feed_start(feed *running);

/* Frames keep coming until this call, and until the measured ones have all been sent. */
void feed_ask_to_stop(feed *running);

/* Waits for that. Fails unless every frame was reported in order, and right if it was answered. */
sluice_status feed_join(feed *running);

#endif
