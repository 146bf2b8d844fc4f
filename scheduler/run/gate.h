/* A frame that crosses a busy link takes several times as long. So beside a lane, copies enter the
 * link through a gate, two at a time, and none that would still be there when a frame is due. */
#ifndef SLUICE_GATE_H
#define SLUICE_GATE_H

#include "../graph/step.h"

#include <pthread.h>

enum {
    GATED_COPIES = 2, /* one is on the link, and one ready behind it */
    MOST_GATED_LANES = 32
};

/* What a lane announces. `devices` has a bit for each entry that names its card, or is 0. */
typedef struct {
    _Atomic uint32_t devices;
    _Atomic double due;
} frame_notice;

typedef struct {
    void *event;
    int64_t bytes;
} gated_copy;

/* For one direction of one device's link. */
typedef struct {
    pthread_mutex_t turn;
    gated_copy latest[GATED_COPIES];
    int64_t copies;
    double seconds_per_byte; /* that nine copies in ten stay within; 0 until it is first needed */
    double seen_to_end;      /* when the copy before the oldest was, or 0 if that was missed */
    double patience, patience_at; /* how long copies may still be held, as of when */
} link_gate;

/* These need no lock. A copy is enqueued between entering and leaving, with the card current. */
void gate_enter(link_gate *gate, const device *card, int64_t bytes);
sluice_status gate_leave(link_gate *gate, const device *card, void *stream);

void gate_close(link_gate *gate, const device *card);

#endif
