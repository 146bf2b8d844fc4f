/* A lane's thread starts each frame when it is due. It makes all of the lane's calls to the driver.
 */
#include "state.h"

#include <math.h>
#include <sys/prctl.h>

/* How long before a frame is due the thread takes it and starts to spin. */
static const double own_core_lead_seconds = 5e-3;
static const double shared_core_lead_seconds = 1e-4;

static void spin_for_news(frame_queue *queue, double until) {
    queue->has_news = false;
    pthread_mutex_unlock(&queue->mutex);
    while (!queue->has_news && sluice_seconds() < until)
        spin_once();
    pthread_mutex_lock(&queue->mutex);
}

/* Leaves `*next` NULL if `until` comes first. Returns false once the lane is closing. */
static bool await_frame(sluice_lane *lane, double until, frame_slot **next) {
    frame_queue *queue = &lane->queue;
    double lead = owns_core(lane) ? own_core_lead_seconds : shared_core_lead_seconds;
    pthread_mutex_lock(&queue->mutex);
    while (!queue->is_closing) {
        bool is_empty = list_empty(&queue->waiting);
        double start =
            is_empty ? INFINITY : CONTAINER(queue->waiting.next, frame_slot, in_line)->due - lead;
        double now = sluice_seconds();
        if (now >= start)
            *next = CONTAINER(list_pop(&queue->waiting), frame_slot, in_line);
        if (now >= fmin(start, until))
            break;
        if (is_empty && owns_core(lane) && !queue->is_finished)
            spin_for_news(queue, until);
        else
            wait_until(&queue->has_frame, &queue->mutex, fmin(start, until));
    }
    bool goes_on = !queue->is_closing;
    pthread_mutex_unlock(&queue->mutex);
    return goes_on;
}

static void announce(const sluice_lane *lane, double due) {
    if (lane->notice)
        lane->notice->due = due;
}

/* Until the next frame is submitted, it is expected to keep the pace of the last two. */
static sluice_status serve(sluice_lane *lane) {
    double last_due = -INFINITY;
    for (frame_slot *next = NULL; await_frame(lane, engine_renewal_time(lane, false), &next);
         next = NULL) {
        if (next) {
            double due = next->due;
            announce(lane, due);
            while (sluice_seconds() < due)
                spin_once();
            SLUICE_TRY(engine_run(lane, next));
            double latency = sluice_seconds() - due;
            announce(lane, due + (due - last_due));
            last_due = due;
            queue_answer(lane, next, latency);
        }
        if (sluice_seconds() >= engine_renewal_time(lane, next != NULL))
            SLUICE_TRY(engine_renew(lane));
    }
    return SLUICE_OK;
}

void *lane_thread_run(void *argument) {
    sluice_lane *lane = argument;
    frame_queue *queue = &lane->queue;
    prctl(PR_SET_TIMERSLACK, 1000); /* nanoseconds */
    sluice_status status = engine_open(lane);
    queue_report(queue, status);
    if (status == SLUICE_OK)
        queue_report(queue, serve(lane));
    /* After a failure, results may still be read from the slots. */
    pthread_mutex_lock(&queue->mutex);
    while (!queue->is_closing)
        pthread_cond_wait(&queue->has_frame, &queue->mutex);
    pthread_mutex_unlock(&queue->mutex);
    engine_close(lane);
    return NULL;
}
