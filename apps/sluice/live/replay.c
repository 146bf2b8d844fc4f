#include "replay.h"

#include "room.h"
#include "side_thread.h"
#include "slabs/cursor.h"

#include <math.h>
#include <string.h>

/* Seconds from the first frame's reading until it is due, in which the slots fill. */
static const double head_start = 0.02;

enum { LATENCY_CURSOR, DROPPED_CURSOR, FIRST_MAP_CURSOR };

typedef struct {
    const replay *play;
    cursor frames;
} sender;

static sluice_status send_all(const replay *play, cursor *frames) {
    void *frame = NULL;
    SLUICE_TRY(cursor_row(frames, 0, &frame));
    double start = sluice_seconds() + head_start;
    for (int64_t number = 0; number < frames_of(play); number++) {
        SLUICE_TRY(cursor_row(frames, number, &frame));
        SLUICE_TRY(sluice_lane_send(play->lane, start + (double)number / play->rate, frame));
    }
    return SLUICE_OK;
}

static sluice_status send_frames(void *argument) {
    sender *own = argument;
    sluice_status status = cursor_end(&own->frames, send_all(own->play, &own->frames));
    sluice_lane_finish(own->play->lane);
    return status;
}

static sluice_status keep_latency(replay *play, cursor *cursors, const sluice_lane_result *result) {
    void *latency = NULL, *dropped = NULL;
    SLUICE_TRY(cursor_row(&cursors[LATENCY_CURSOR], result->number, &latency));
    SLUICE_TRY(cursor_row(&cursors[DROPPED_CURSOR], result->number, &dropped));
    *(double *)latency = result->latency;
    *(uint8_t *)dropped = !result->output;
    double *slowest = &play->slowest[result->number * span_count(play) / frames_of(play)];
    if (result->output)
        *slowest = fmax(*slowest, result->latency);
    return SLUICE_OK;
}

static bool is_blank(const float *map, int64_t rows) {
    for (int64_t row = 0; row < rows; row++)
        if (map[row] != 0)
            return false;
    return true;
}

/* NULL `maps` are kept as NaN. */
static sluice_status keep_maps(replay *play, cursor *cursors, int64_t window, const float *maps) {
    int64_t rows = play->study->rows;
    for (int seed = 0; seed < play->study->asked->seed_count; seed++) {
        void *kept = NULL;
        SLUICE_TRY(cursor_row(&cursors[FIRST_MAP_CURSOR + seed], window, &kept));
        if (maps) {
            memcpy(kept, maps + seed * SLUICE_LIVE_PITCH(rows), rows * sizeof *maps);
            play->blank_maps[seed] += is_blank(kept, rows);
        }
        for (int64_t row = 0; !maps && row < rows; row++)
            ((float *)kept)[row] = NAN;
    }
    if (maps) {
        play->first_map = play->map_count++ ? play->first_map : window;
        play->last_map = window;
    }
    return SLUICE_OK;
}

static sluice_status take_all(replay *play, cursor *cursors) {
    int64_t length = play->study->asked->windows.length;
    for (int64_t answered = 0;;) {
        sluice_lane_result result;
        SLUICE_TRY(sluice_lane_take(play->lane, INFINITY, &result));
        if (result.outcome == SLUICE_LANE_ENDED)
            return SLUICE_OK;
        answered += result.outcome == SLUICE_LANE_ANSWERED;
        if (result.number + 1 >= length)
            SLUICE_TRY(keep_maps(play, cursors, result.number + 1 - length,
                                 answered >= length ? result.output : NULL));
        SLUICE_TRY(keep_latency(play, cursors, &result));
        job_tell_progress(play->study->run, (double)result.number + 1);
    }
}

sluice_status replay_run(replay *play) {
    int count = FIRST_MAP_CURSOR + play->study->asked->seed_count;
    int64_t batch = batch_bytes_of(play);
    cursor *cursors = NULL;
    JOB_ALLOCATE(play->study->run, cursors, count);
    JOB_ALLOCATE(play->study->run, play->blank_maps, play->study->asked->seed_count);
    for (int i = 0; i < count; i++) {
        sluice_array *array = i == LATENCY_CURSOR   ? play->latency
                              : i == DROPPED_CURSOR ? play->dropped
                                                    : play->maps[i - FIRST_MAP_CURSOR].gathered;
        cursors[i] = cursor_on_rows(array, SLUICE_WRITE, batch);
    }
    for (int span = 0; span < LATENCY_SPANS; span++)
        play->slowest[span] = NAN;
    sender other = {.play = play, .frames = cursor_on_rows(play->frames, SLUICE_READ, batch)};
    side_thread sending;
    SLUICE_TRY(side_thread_start(&sending, send_frames, &other));
    sluice_status status = take_all(play, cursors);
    for (int i = 0; i < count; i++)
        status = cursor_end(&cursors[i], status);
    sluice_lane_finish(play->lane);
    SLUICE_TRY(side_thread_join(status, &sending));
    sluice_lane_latencies(play->lane, &play->latencies);
    play->info = sluice_lane_describe(play->lane);
    return SLUICE_OK;
}
