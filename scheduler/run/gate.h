/* A frame that crosses a busy link takes several times as long. So beside a lane, copies enter the
 * link through a gate, a few at a time, and none that would still be there when a frame is due. */
#ifndef SLUICE_GATE_H
#define SLUICE_GATE_H

#include "../graph/step.h"

#include <pthread.h>

enum { GATED_COPIES = 2, MOST_GATED_LANES = 32 };

/* What a lane announces. `devices` has a bit for each entry that names its card, or is 0. */
typedef struct {
    _Atomic uint32_t devices;
    _Atomic double due;
} frame_notice;

/* For one direction of one device's link. */
typedef struct {
    pthread_mutex_t turn;
    void *events[GATED_COPIES]; /* after the latest copies */
    int64_t copies;
    double clear_at,
        latest_seconds;           /* expected: when those are over, and what the last one takes */
    double patience, patience_at; /* how long copies may still be held, as of when */
} link_gate;

/* These need no lock. A copy is enqueued between entering and leaving, with the card current. */
void gate_enter(link_gate *gate, const device *card, int64_t bytes);
sluice_status gate_leave(link_gate *gate, const device *card, void *stream);

void gate_close(link_gate *gate, const device *card);

#endif
