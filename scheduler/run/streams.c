/* A card's launcher. Steps that follow each other on the card are chained by events. Only a few are
 * in the streams at once, because what is in a stream can no longer be overtaken by an older task.
 */
#include "../runtime.h"
#include "../window/estimate.h"
#include "transfer.h"

#include <math.h>
#include <stdlib.h>
#include <sys/prctl.h>

enum { MAX_IN_FLIGHT = 64 };

static const double shortest_poll_seconds = 1e-5;
static const double longest_poll_seconds = 4e-4;
static const double enough_queued_seconds = 1e-3; /* to outlast the longest poll */
static const double anchor_life_seconds = 1;      /* event times lose precision with distance */

struct flight {
    list in_stream;
    step *step;
    int stream;
    int64_t serial;
    double expected_seconds;
    void *started, *ended; /* events */
    bool is_recorded;
};

static sluice_status enqueue_work(device *card, const flight *new) {
    compute_stream *stream = &card->launcher.streams[new->stream];
    const transfer *copy = new->step->transfer;
    if (copy)
        return card_copy(card, stream->handle, copy, &copy->box, &copy->to.at, &copy->from.at);
    const item *task = new->step->item;
    sluice_call call = task->call;
    call.threads = 1;
    call.stream = stream->handle;
    if (call.workspace)
        call.workspace = (char *)call.workspace + new->stream * task->workspace_slice;
    if (card->backend->kind == SLUICE_CUDA)
        SLUICE_TRY(states_find(&stream->states, stream->handle, task->operation, &call.state));
    return card->backend->launch(card->self, stream->handle, task->operation, &call);
}

static sluice_status open_stream(device *card, flight *new, bool was_idle) {
    const backend *driver = card->backend;
    launcher *self = &card->launcher;
    void **stream = &self->streams[new->stream].handle;
    if (!*stream)
        SLUICE_TRY(driver->stream_create(card->self, stream));
    void **events[] = {&new->started, &new->ended, &self->anchor};
    for (size_t i = 0; i < sizeof events / sizeof *events; i++)
        if (!*events[i])
            SLUICE_TRY(driver->event_create(card->self, true, events[i]));
    if (was_idle && sluice_seconds() > self->anchor_time + anchor_life_seconds) {
        SLUICE_TRY(driver->record(card->self, *stream, self->anchor));
        SLUICE_TRY(driver->event_wait(card->self, self->anchor));
        self->anchor_time = sluice_seconds();
    }
    return SLUICE_OK;
}

/* A skipped step still takes its place, since later steps reach its predecessors through it. */
static sluice_status enqueue(device *card, flight *new, flight *const *awaited, bool skipped) {
    const backend *driver = card->backend;
    launcher *self = &card->launcher;
    SLUICE_TRY(open_stream(card, new, self->in_flight == 0));
    void *stream = self->streams[new->stream].handle;
    for (int i = 0; i < self->stream_count; i++)
        if (i != new->stream && awaited[i] && awaited[i]->is_recorded)
            SLUICE_TRY(driver->stream_wait(card->self, stream, awaited[i]->ended));
    SLUICE_TRY(driver->record(card->self, stream, new->started));
    sluice_status status = skipped ? SLUICE_OK : enqueue_work(card, new);
    SLUICE_TRY(driver->record(card->self, stream, new->ended));
    new->is_recorded = true;
    return status;
}

/* Right behind a predecessor if there is such a place, and else in the shortest queue. */
static int choose_stream(const launcher *self, const step *next, flight *const *awaited) {
    int allowed = next->item ? next->item->streams : (int)most(1, self->stream_count);
    int best = 0;
    for (int i = 0; i < allowed; i++) {
        const compute_stream *stream = &self->streams[i];
        if (awaited[i] && stream->flights.previous == &awaited[i]->in_stream)
            return i;
        if (stream->queued_seconds < self->streams[best].queued_seconds)
            best = i;
    }
    return best;
}

static flight *flight_new(launcher *self) {
    list *spare = list_pop(&self->spare_flights);
    if (spare)
        return CONTAINER(spare, flight, in_stream);
    return memset(record_new(sizeof(flight)), 0, sizeof(flight));
}

/* A long task may be many launches, and loses nothing by starting them right after a frame. */
static double enqueuing_seconds(const flight *new) {
    const double longest = 6e-4;
    return fmax(driver_call_seconds, fmin(longest, new->expected_seconds / 16));
}

static void launch(device *card, step *next) {
    launcher *self = &card->launcher;
    flight *awaited[SLUICE_MAX_STREAMS] = {0};
    for (const edge *along = next->predecessors; along; along = along->next_predecessor) {
        flight *earlier = along->from ? along->from->flight : NULL;
        if (earlier &&
            (!awaited[earlier->stream] || awaited[earlier->stream]->serial < earlier->serial))
            awaited[earlier->stream] = earlier;
    }
    flight *new = flight_new(self);
    new->step = next;
    new->stream = choose_stream(self, next, awaited);
    new->serial = ++self->launches;
    new->is_recorded = false;
    new->expected_seconds = next->item
                                ? estimate_task(card, next->item->operation, &next->item->cost)
                                : card->hardware.launch_seconds;
    self->stream_count = (int)most(self->stream_count, new->stream + 1);
    bool skipped = !launcher_admits(next);

    context_unlock(card->context);
    await_gap_in_frames(card, enqueuing_seconds(new));
    sluice_status status = enqueue(card, new, awaited, skipped);
    context_lock(card->context);

    failure_note(&next->failed, status);
    compute_stream *stream = &self->streams[new->stream];
    list_append(&stream->flights, &new->in_stream);
    stream->queued_seconds += new->expected_seconds;
    self->in_flight++;
    self->last_activity = sluice_seconds();
    next->flight = new;
    step_launched(card->context, next);
}

static flight *oldest_flight(const compute_stream *stream) {
    return list_empty(&stream->flights) ? NULL : CONTAINER(stream->flights.next, flight, in_stream);
}

static bool must_move(const device *card) {
    return card->launcher.avoided_groups != card->lane_groups;
}

static bool may_launch(const device *card) {
    const launcher *self = &card->launcher;
    const step *next = self->queue.first;
    if (!next || self->in_flight >= MAX_IN_FLIGHT || must_move(card))
        return false;
    if (self->in_flight < most(2, next->item ? next->item->streams : 0))
        return true;
    /* What is running may end at any moment: only what waits behind it counts. */
    double waiting_seconds = 0;
    for (int i = 0; i < self->stream_count; i++) {
        const flight *running = oldest_flight(&self->streams[i]);
        if (running)
            waiting_seconds += self->streams[i].queued_seconds - running->expected_seconds;
    }
    return waiting_seconds < enough_queued_seconds;
}

static bool land_oldest(device *card, compute_stream *stream) {
    const backend *driver = card->backend;
    launcher *self = &card->launcher;
    flight *oldest = oldest_flight(stream);
    if (!oldest)
        return false;
    bool done = true;
    double start = 0;
    double end = 0;
    context_unlock(card->context);
    await_gap_in_frames(card, driver_call_seconds);
    sluice_status status =
        oldest->is_recorded ? driver->event_poll(card->self, oldest->ended, &done) : SLUICE_OK;
    if (done && oldest->is_recorded && status == SLUICE_OK) {
        end = self->anchor_time + driver->seconds_between(card->self, self->anchor, oldest->ended);
        start = end - driver->seconds_between(card->self, oldest->started, oldest->ended);
    }
    context_lock(card->context);
    if (!done)
        return false;

    list_remove(&oldest->in_stream);
    list_append(&self->spare_flights, &oldest->in_stream);
    stream->queued_seconds =
        list_empty(&stream->flights) ? 0 : stream->queued_seconds - oldest->expected_seconds;
    self->in_flight--;
    self->last_activity = sluice_seconds();
    oldest->step->flight = NULL;
    failure_note(&oldest->step->failed, status);
    launcher_complete(card, stream, oldest->step, start, end);
    return true;
}

/* The longer nothing has happened, the less a late look costs. */
static void doze(device *card) {
    launcher *self = &card->launcher;
    double now = sluice_seconds();
    double until = now + fmin(longest_poll_seconds,
                              fmax(shortest_poll_seconds, (now - self->last_activity) / 64));
    wait_until(&self->wake, &card->context->mutex, until);
}

static void close_streams(device *card) {
    const backend *driver = card->backend;
    launcher *self = &card->launcher;
    for (compute_stream *stream = self->streams; stream < self->streams + self->stream_count;
         stream++) {
        states_destroy(&stream->states);
        if (stream->handle)
            driver->stream_destroy(card->self, stream->handle);
        stream->handle = NULL;
    }
    for (list *link; (link = list_pop(&self->spare_flights));) {
        flight *gone = CONTAINER(link, flight, in_stream);
        if (gone->started)
            driver->event_destroy(card->self, gone->started);
        if (gone->ended)
            driver->event_destroy(card->self, gone->ended);
        free(gone);
    }
    if (self->anchor)
        driver->event_destroy(card->self, self->anchor);
    if (self->partition)
        driver->lanes->leave_partition(card->self, self->partition);
    self->anchor = self->partition = NULL;
    self->anchor_time = -INFINITY;
}

/* Streams, events and states belong to a partition, and are made again as they are needed. */
static void move_to_partition(device *card) {
    launcher *self = &card->launcher;
    uint64_t avoided = card->lane_groups;
    context_unlock(card->context);
    close_streams(card);
    sluice_status status =
        avoided ? card->backend->lanes->enter_partition(card->self, avoided, true, &self->partition)
                : SLUICE_OK;
    context_lock(card->context);
    failure_release(self->not_moved);
    self->not_moved = failure_from(status);
    self->avoided_groups = avoided;
    pthread_cond_broadcast(&self->moved);
}

void *streams_run(void *argument) {
    device *card = argument;
    launcher *self = &card->launcher;
    sluice_context *context = card->context;
    prctl(PR_SET_TIMERSLACK, 1000); /* nanoseconds; the default is longer than a short kernel */
    card->backend->enter(card->self);
    context_lock(context);
    while (!context->stopping) {
        if (may_launch(card)) {
            launch(card, ready_pop(&self->queue));
        } else if (self->in_flight == 0 && must_move(card)) {
            move_to_partition(card);
        } else if (self->in_flight == 0) {
            pthread_cond_wait(&self->wake, &context->mutex);
        } else {
            bool landed = false;
            for (int i = 0; i < self->stream_count; i++)
                landed |= land_oldest(card, &self->streams[i]);
            if (!landed && !may_launch(card))
                doze(card);
        }
    }
    context_unlock(context);
    close_streams(card);
    return NULL;
}
