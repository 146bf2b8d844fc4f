/* A transfer is a step that copies a box between two buffers, or merges a partial sum into its
 * home. Movers share it out in claims; a copy within one card goes into a compute stream instead.
 */
#ifndef SLUICE_TRANSFER_H
#define SLUICE_TRANSFER_H

#include "../base/grid.h"
#include "../memory/array.h"
#include "pool.h"

#include <sluice/monitor.h>

/* `box` is on the axes of `to`; the mappings lead from those to the other buffers'. */
typedef struct {
    buffer *to;
    sluice_box box;
    buffer *from;
    mapping to_source;
    buffer *addend; /* if given, to = beta * addend + from */
    mapping to_addend;
    sluice_scalar beta;
} transfer_request;

void transfer_plan(const transfer_request *request);

/* Buffers may be gone by the time that a transfer runs, so it keeps what it needs of them. */
typedef struct {
    device *device;     /* NULL for a store */
    const root *stored; /* NULL for memory */
    place at;           /* of the transfer's box, with strides on the destination's axes */
    mapping to_own;
} endpoint;

typedef struct transfer {
    sluice_type type;
    int64_t element_bytes;
    sluice_box box;
    endpoint to, from, addend;
    bool merges;
    sluice_scalar beta;
    int triangle;        /* of the destination, if the box reaches beyond it */
    const root *home_of; /* the array, if its home is the destination */
    int64_t delivered;   /* elements */

    direction way;
    bool is_direct;    /* between a card and pinned memory, with no slot */
    bool uses_cache;   /* between a card and the host's arena */
    bool is_reordered; /* the source has its axes in another order */
    int64_t scratch_bytes;
    int64_t piece_volume, piece_unit[AXES];
    grid claims;
    int64_t next_claim, open_claims;
} transfer;

grid transfer_pieces(const transfer *job, const sluice_box *claim);

void transfer_count(sluice_context *context, const transfer *job, int64_t bytes);
sluice_span transfer_span(const transfer *job, const device *on, double start, double end,
                          int64_t bytes);

/* Enqueues the copy of a box of `job`, to or from the card or within it. */
sluice_status card_copy(const device *card, void *stream, const transfer *job,
                        const sluice_box *box, const place *to, const place *from);

#endif
