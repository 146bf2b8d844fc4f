/* Brings panels of A and B to the processes that need them, a round at a time. */
#ifndef SCALAPACK_GATHERING_H
#define SCALAPACK_GATHERING_H

#include "routes.h"

enum {
    MOST_PANELS = 4,   /* of a round */
    ROUNDS_AT_ONCE = 3 /* one arrives, one is uploaded, and one is multiplied */
};

typedef struct {
    sluice_context *context;
    const cyclic_product *product;
    axis_routes lines[2];
    int64_t bytes_sent;

    /* What leaves, and what arrives. Each has a slot for each of the rounds at once. */
    int64_t outbox_bytes, inbox_bytes; /* of a slot */
    char *outbox, *inbox;
    const node_memory *shared; /* that holds the outbox, or NULL */
} gathering;

/* The part of a panel that goes with this process's part of C. The arrays are row-major, and so
 * show A and B transposed. Both are NULL if it has no part of C. */
typedef struct {
    sluice_array *factors[2];
} panel_arrays;

sluice_status gathering_begin(sluice_context *context, const cyclic_product *product,
                              gathering *work);
void gathering_end(gathering *work);

/* The most that this process's outbox and inbox take for each unit of a round's depth. */
sluice_status bytes_for_depth(const gathering *work, int64_t *leaving, int64_t *arriving);

/* These two are collective. Other processes read this one's outbox until they too have come to the
 * end of their work, which the second waits for. */
sluice_status open_boxes(gathering *work, int slots, int64_t round_depth);
sluice_status await_readers(const gathering *work);

/* Collective. The caller destroys the arrays, before it asks for the round that takes their slot.
 */
sluice_status gather_round(gathering *work, int64_t round, const panel *wanted, int count,
                           panel_arrays *arrays);

#endif
