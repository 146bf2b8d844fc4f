/* One mover thread, and the pieces that it has under way. */
#ifndef SLUICE_MOVER_H
#define SLUICE_MOVER_H

#include "../trace.h"
#include "gate.h"
#include "transfer.h"

enum { MAX_RING = 3 };

typedef struct {
    char *memory;
    void *event;
    step *step;
    sluice_box claim, piece;
    link_copy copy;
    bool in_stream; /* its event has yet to be seen */
    bool must_deliver;
    place staged; /* where the piece is in host memory */
    failure *failed;
    double started;
} slot;

struct mover {
    mover_pool *pool;
    pthread_t thread;
    direction prefers;
    trace_row row;
    failure *broken;

    char *pages;
    bool pinned;
    slot ring[MAX_RING];
    int oldest, in_flight;
    char *spare; /* a slot's worth that is not pinned */

    /* By device: a piece from another card comes down through a stream of that card. */
    struct {
        device *card;
        void *stream, *event;
    } ports[SLUICE_MAX_DEVICES];

    void *scratch;
    int64_t scratch_bytes, scratch_store;
};

void *mover_run(void *argument);

/* Starts moving the slot's piece. Unless that fails, piece_finish ends it. Neither needs the lock.
 */
sluice_status piece_start(mover *self, slot *through);
sluice_status piece_finish(mover *self, slot *through);

/* The mover's stream on a card, which must be the thread's device. */
sluice_status mover_open_port(mover *self, device *card);

#endif
