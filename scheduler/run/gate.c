#include "gate.h"

#include "../runtime.h"

#include <math.h>
#include <sched.h>

static const double crowded_link_share = 0.5; /* of its rate, when it is busy both ways */

/* Factors of an estimate that a copy was slower or faster than. They balance at one slow in ten. */
static const double after_slower = 1.04, after_faster = 0.9956;

static const int64_t least_timed_bytes = MIB / 2;

/* A frame that takes longer, or does not come, has no more use for a quiet link. */
static const double longest_frame_seconds = 1.5e-4;

/* However many frames there are, copies are held for no more than this share of the time. */
static const double held_share = 1.0 / 3;
static const double longest_hold_seconds = 1e-3;

static bool meets_a_frame(const device *card, double from, double until) {
    const frame_notice *notices = card->context->frame_notices;
    for (const frame_notice *lane = notices; lane < notices + MOST_GATED_LANES; lane++) {
        if (!(lane->devices >> card->index & 1U))
            continue;
        double due = lane->due;
        if (due < until && from < due + longest_frame_seconds)
            return true;
    }
    return false;
}

/* A failure is for that copy's own mover to report. */
static bool is_over(const gated_copy *copy, const device *card) {
    bool done = true;
    if (copy->event)
        card->backend->event_poll(card->self, copy->event, &done);
    return done;
}

/* While copies wait for each other, the time from one end to the next is what a copy takes. */
static void await_oldest(link_gate *gate, const device *card) {
    const gated_copy *oldest = &gate->latest[gate->copies % GATED_COPIES];
    double before = gate->seen_to_end;
    gate->seen_to_end = 0;
    if (is_over(oldest, card))
        return;
    card->backend->event_wait(card->self, oldest->event);
    gate->seen_to_end = sluice_seconds();
    if (before > 0 && oldest->bytes >= least_timed_bytes)
        gate->seconds_per_byte *=
            gate->seen_to_end - before > gate->seconds_per_byte * (double)oldest->bytes
                ? after_slower
                : after_faster;
}

static bool would_meet_a_frame(const link_gate *gate, const device *card, int64_t bytes,
                               double now) {
    const gated_copy *ahead = &gate->latest[(gate->copies + 1) % GATED_COPIES];
    double alone = now + gate->seconds_per_byte * (double)bytes;
    return meets_a_frame(card, now, alone) ||
           (meets_a_frame(card, now, alone + gate->seconds_per_byte * (double)ahead->bytes) &&
            !is_over(ahead, card));
}

/* Waking a thread takes as long as a copy, so movers spin here, as they do on their events. */
void gate_enter(link_gate *gate, const device *card, int64_t bytes) {
    while (pthread_mutex_trylock(&gate->turn) != 0)
        sched_yield();
    if (gate->seconds_per_byte == 0)
        gate->seconds_per_byte = 1 / (crowded_link_share * card->hardware.link_rate);
    await_oldest(gate, card);
    double began = sluice_seconds();
    double now = began;
    double patience =
        fmin(longest_hold_seconds, gate->patience + held_share * (now - gate->patience_at));
    while (now - began < patience && would_meet_a_frame(gate, card, bytes, now)) {
        sched_yield();
        now = sluice_seconds();
    }
    gate->patience = patience - (now - began);
    gate->patience_at = began;
    gate->latest[gate->copies % GATED_COPIES].bytes = bytes;
}

sluice_status gate_leave(link_gate *gate, const device *card, void *stream) {
    const backend *driver = card->backend;
    void **event = &gate->latest[gate->copies++ % GATED_COPIES].event;
    sluice_status status = *event ? SLUICE_OK : driver->event_create(card->self, false, event);
    if (status == SLUICE_OK)
        status = driver->record(card->self, stream, *event);
    pthread_mutex_unlock(&gate->turn);
    return status;
}

void gate_close(link_gate *gate, const device *card) {
    for (int i = 0; i < GATED_COPIES; i++)
        if (gate->latest[i].event)
            card->backend->event_destroy(card->self, gate->latest[i].event);
}
