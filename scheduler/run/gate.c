#include "gate.h"

#include "../runtime.h"

#include <math.h>
#include <sched.h>

static const double crowded_link_share = 0.55; /* of its rate, when it is busy both ways */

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

/* Waking a thread takes as long as a copy, so movers spin here, as they do on their events. */
void gate_enter(link_gate *gate, const device *card, int64_t bytes) {
    while (pthread_mutex_trylock(&gate->turn) != 0)
        sched_yield();
    void *oldest = gate->events[gate->copies % GATED_COPIES];
    if (oldest) /* a failure is reported by that copy's own mover */
        card->backend->event_wait(card->self, oldest);
    double seconds = (double)bytes / (crowded_link_share * card->hardware.link_rate);
    double began = sluice_seconds();
    double now = began;
    double start = fmin(gate->clear_at, now + (GATED_COPIES - 1) * gate->latest_seconds);
    double patience =
        fmin(longest_hold_seconds, gate->patience + held_share * (now - gate->patience_at));
    while (now - began < patience && meets_a_frame(card, now, fmax(start, now) + seconds)) {
        sched_yield();
        now = sluice_seconds();
    }
    gate->patience = patience - (now - began);
    gate->patience_at = began;
    gate->clear_at = fmax(start, now) + seconds;
    gate->latest_seconds = seconds;
}

sluice_status gate_leave(link_gate *gate, const device *card, void *stream) {
    const backend *driver = card->backend;
    void **event = &gate->events[gate->copies++ % GATED_COPIES];
    sluice_status status = *event ? SLUICE_OK : driver->event_create(card->self, false, event);
    if (status == SLUICE_OK)
        status = driver->record(card->self, stream, *event);
    pthread_mutex_unlock(&gate->turn);
    return status;
}

void gate_close(link_gate *gate, const device *card) {
    for (int i = 0; i < GATED_COPIES; i++)
        if (gate->events[i])
            card->backend->event_destroy(card->self, gate->events[i]);
}
