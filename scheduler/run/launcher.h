/* Each device has one thread that starts its tasks: the CPU's runs them, and a card's puts them
 * into streams and watches for their end. */
#ifndef SLUICE_LAUNCHER_H
#define SLUICE_LAUNCHER_H

#include "../graph/step.h"
#include "../trace.h"
#include "states.h"

#include <sluice/task.h>

enum { DEFAULT_STREAMS = 2, KEPT_GAPS = 16 };

typedef struct {
    double from, until;
} time_gap;

typedef struct {
    void *handle;
    list flights; /* oldest first */
    double queued_seconds;
    stream_state *states;
    trace_row row;
} compute_stream;

typedef struct {
    pthread_t thread;
    bool started;
    pthread_cond_t wake;
    ready_queue queue;
    double busy_until;
    time_gap gaps[KEPT_GAPS]; /* between finished tasks, oldest first */
    int gap_count;

    compute_stream streams[SLUICE_MAX_STREAMS];
    int stream_count; /* that have been used */
    int in_flight;
    int64_t launches;
    list spare_flights;
    void *anchor; /* an event whose time on the host's clock is known */
    double anchor_time, last_activity;

    uint64_t avoided_groups; /* follows the device's lane_groups */
    void *partition;         /* of the other multiprocessors */
    failure *not_moved;      /* why there is none */
    pthread_cond_t moved;
} launcher;

/* These need the context's lock, except launcher_join. */
void launcher_init(device *owner);
sluice_status launcher_start(device *owner);
void launcher_adopt(device *owner, step *launch);
void launcher_join(device *owner);

/* Waits until a card's tasks keep off its lane_groups. Those in its streams end first. */
sluice_status launcher_move(device *card);

/* Waking the CPU's thread costs more than a short task. So a caller watches its queue while it
 * submits, and then, still under the lock, runs the sequence's tasks that are ready and short. */
void launcher_watch(device *host);
void launcher_help(device *host, const sluice_sequence *sequence, double longest_seconds);

/* Notes that the step is about to run, unless it is not to, in which case it has failed. */
bool launcher_admits(step *launch);

/* Accounts for a step that ran from `start` to `end`, and ends it. */
void launcher_complete(device *owner, compute_stream *stream, step *over, double start, double end);

/* A card's thread, whose argument is the device. */
void *streams_run(void *argument);

#endif
