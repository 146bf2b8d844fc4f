/* A frame that crosses a busy link takes several times as long. So beside a lane, copies enter the
 * link through a gate, two at a time, and none that would still be there when a frame is due. A
 * mover leaves its copy at the gate and goes on packing. Whichever comes by next lets it in. */
#ifndef SLUICE_GATE_H
#define SLUICE_GATE_H

#include "../base/rows.h"
#include "notices.h"

#include <pthread.h>

enum { GATED_COPIES = 2 }; /* one is on the link, and one ready behind it */

/* A copy to or from a card, and the event that is to follow it in its stream. */
typedef struct {
    list at_gate;
    const struct transfer *job;
    sluice_box box;
    place to, from;
    void *stream, *event;
    _Atomic bool is_enqueued;
    failure *failed; /* to enqueue it */
} link_copy;

typedef struct {
    void *event;
    int64_t bytes; /* 0 once it has been seen to be over */
} gated_copy;

/* For one direction of one device's link. */
typedef struct {
    pthread_mutex_t turn;
    list waiting;
    gated_copy on_link[GATED_COPIES];
    int64_t copies;
    double seconds_per_byte; /* that nine copies in ten stay within */
    double seen_busy;        /* when the oldest copy on the link last was */
    double seen_to_start;    /* when it was seen to, or 0 if that was missed */
    double patience;         /* how long copies may still be held */
    double visited;
    bool is_holding;
} link_gate;

void gates_open(device *card);
void gates_close(device *card);

/* These need no lock, and the card must be the thread's device. The copy is enqueued at once unless
 * a lane is open. It must stay where it is until it has been awaited. */
void link_send(device *card, link_copy *copy);

/* After a failure too, none of the copy is under way. */
sluice_status link_await(device *card, link_copy *copy);

/* The same, if that needs no wait. */
sluice_status link_poll(const device *card, link_copy *copy, bool *done);

#endif
