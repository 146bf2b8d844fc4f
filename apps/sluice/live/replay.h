/* One thread fills the lane's slots ahead of the times when their frames are due, and another puts
 * the maps away. So the lane itself never waits for a file while it has a slot. */
#ifndef APPS_LIVE_REPLAY_H
#define APPS_LIVE_REPLAY_H

#include "correlate/window_map.h"

#include <sluice/live.h>

enum { LATENCY_SPANS = 256 };

typedef struct {
    const analysis *study;
    double rate;
    sluice_lane_settings settings;
    const char **seed_names;
    sluice_array *frames; /* frames x rows */
    sluice_lane *lane;
    window_map *maps; /* of each seed */
    sluice_array *latency, *dropped;

    /* What came of it. */
    int64_t map_count, first_map, last_map; /* the windows that have one */
    int64_t *blank_maps;                    /* of each seed: those that are 0 everywhere */
    double slowest[LATENCY_SPANS];          /* in equal spans of the frames; NaN: none answered */
    sluice_latencies latencies;
    sluice_lane_info info;
} replay;

static inline int64_t frames_of(const replay *play) {
    return play->study->scans[0].frames;
}

static inline int64_t span_count(const replay *play) {
    return frames_of(play) < LATENCY_SPANS ? frames_of(play) : LATENCY_SPANS;
}

/* Sends every frame, and gathers the results. */
sluice_status replay_run(replay *play);

#endif
