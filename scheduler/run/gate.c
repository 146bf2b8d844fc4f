#include "gate.h"

#include "../runtime.h"
#include "transfer.h"

#include <math.h>
#include <sched.h>

static const double crowded_link_share = 0.5; /* of its rate, when it is busy both ways */

/* Factors of an estimate that a copy was slower or faster than. They balance at one slow in ten. */
static const double after_slower = 1.04, after_faster = 0.9956;

/* Copies are timed only if they are long, and were looked at just before they ended. */
static const int64_t least_timed_bytes = MIB / 2;
static const double timing_error_seconds = 2e-5;

/* For copies that slow down on their way, as the other direction starts. */
static const double margin_seconds = 8e-5;

/* However many frames there are, copies are held for no more than this share of the time. */
static const double held_share = 1.0 / 3;
static const double longest_hold_seconds = 1e-3;

void gates_open(device *card) {
    for (link_gate *gate = card->gates; gate <= card->gates + DOWNWARD; gate++) {
        *gate =
            (link_gate){.turn = PTHREAD_MUTEX_INITIALIZER,
                        .seconds_per_byte = 1 / (crowded_link_share * card->hardware.link_rate)};
        list_init(&gate->waiting);
    }
}

void gates_close(device *card) {
    for (link_gate *gate = card->gates; gate <= card->gates + DOWNWARD; gate++)
        for (int i = 0; i < GATED_COPIES; i++)
            if (gate->on_link[i].event)
                card->backend->event_destroy(card->self, gate->on_link[i].event);
}

/* After a failure, waits for the rows that were enqueued: their memory is about to be used again.
 */
static void enqueue(const device *card, link_copy *copy) {
    const backend *driver = card->backend;
    copy->failed =
        failure_from(card_copy(card, copy->stream, copy->job, &copy->box, &copy->to, &copy->from));
    sluice_status recorded = driver->record(card->self, copy->stream, copy->event);
    if (copy->failed && recorded == SLUICE_OK)
        driver->event_wait(card->self, copy->event);
    failure_note(&copy->failed, recorded);
}

/* While copies wait for each other, the time from one end to the next is what a copy takes. */
static void note_end(link_gate *gate, gated_copy *over, double now) {
    bool is_timed = now - gate->seen_busy < timing_error_seconds;
    if (is_timed && gate->seen_to_start > 0 && over->bytes >= least_timed_bytes)
        gate->seconds_per_byte *=
            now - gate->seen_to_start > gate->seconds_per_byte * (double)over->bytes ? after_slower
                                                                                     : after_faster;
    gate->seen_to_start = is_timed ? now : 0;
    gate->seen_busy = 0;
    over->bytes = 0;
}

/* A copy's failure is for its own mover to report. */
static int64_t bytes_on_link(link_gate *gate, const device *card, double now) {
    int64_t bytes = 0;
    for (int i = 0; i < GATED_COPIES; i++) {
        gated_copy *copy = &gate->on_link[(gate->copies + i) % GATED_COPIES];
        bool done = false;
        if (copy->bytes > 0 && bytes == 0)
            card->backend->event_poll(card->self, copy->event, &done);
        if (done)
            note_end(gate, copy, now);
        bytes += copy->bytes;
    }
    if (bytes > 0)
        gate->seen_busy = now;
    else
        gate->seen_to_start = 0;
    return bytes;
}

static void update_patience(link_gate *gate, double now) {
    double change = (held_share - gate->is_holding) * (now - gate->visited);
    gate->patience =
        fmax(-longest_hold_seconds, fmin(longest_hold_seconds, gate->patience + change));
    gate->visited = now;
    gate->is_holding = false;
}

static bool holds(link_gate *gate, const device *card, double now, double seconds) {
    gate->is_holding = gate->patience > 0 && frame_is_near(card, now, seconds);
    return gate->is_holding;
}

/* Says whether it did. */
static bool admit_next(link_gate *gate, const device *card) {
    const backend *driver = card->backend;
    double now = sluice_seconds();
    update_patience(gate, now);
    if (holds(gate, card, now, driver_call_seconds))
        return false;
    link_copy *next = CONTAINER(gate->waiting.next, link_copy, at_gate);
    int64_t bytes = box_volume(&next->box) * next->job->element_bytes;
    double seconds = gate->seconds_per_byte * (double)(bytes + bytes_on_link(gate, card, now));
    gated_copy *own = &gate->on_link[gate->copies % GATED_COPIES];
    if (own->bytes > 0 || holds(gate, card, now, seconds + margin_seconds))
        return false;
    list_remove(&next->at_gate);
    enqueue(card, next);
    /* With no event to follow it by, it only counts as over too soon. */
    if ((own->event || driver->event_create(card->self, false, &own->event) == SLUICE_OK) &&
        driver->record(card->self, next->stream, own->event) == SLUICE_OK)
        own->bytes = bytes;
    gate->copies++;
    next->is_enqueued = true;
    return true;
}

static void visit_gates(device *card) {
    for (link_gate *gate = card->gates; gate <= card->gates + DOWNWARD; gate++) {
        if (pthread_mutex_trylock(&gate->turn) != 0)
            continue;
        while (!list_empty(&gate->waiting) && admit_next(gate, card))
            continue;
        pthread_mutex_unlock(&gate->turn);
    }
}

/* Waking a thread takes as long as a copy, so movers spin here, as they do on their events. */
void link_send(device *card, link_copy *copy) {
    copy->is_enqueued = card->shielded_lanes == 0;
    if (copy->is_enqueued) {
        enqueue(card, copy);
        return;
    }
    link_gate *gate = &card->gates[copy->job->to.device == card ? UPWARD : DOWNWARD];
    while (pthread_mutex_trylock(&gate->turn) != 0)
        sched_yield();
    list_append(&gate->waiting, &copy->at_gate);
    pthread_mutex_unlock(&gate->turn);
    visit_gates(card);
}

static sluice_status take_failure(link_copy *copy) {
    sluice_status status = failure_raise(copy->failed);
    failure_release(copy->failed);
    copy->failed = NULL;
    return status;
}

sluice_status link_await(device *card, link_copy *copy) {
    if (card->shielded_lanes > 0)
        visit_gates(card);
    while (!copy->is_enqueued) {
        sched_yield();
        visit_gates(card);
    }
    if (copy->failed)
        return take_failure(copy);
    await_gap_in_frames(card, driver_call_seconds);
    return card->backend->event_wait(card->self, copy->event);
}

sluice_status link_poll(const device *card, link_copy *copy, bool *done) {
    bool is_enqueued = copy->is_enqueued;
    *done = is_enqueued && copy->failed;
    if (*done)
        return take_failure(copy);
    if (!is_enqueued ||
        (card->shielded_lanes > 0 && frame_is_near(card, sluice_seconds(), driver_call_seconds)))
        return SLUICE_OK;
    return card->backend->event_poll(card->self, copy->event, done);
}
