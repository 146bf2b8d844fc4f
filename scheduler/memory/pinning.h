/* A host's cache that crosses the link again and again is pinned, a segment at a time as it is
 * used, and then needs no mover to pack it. That costs about as much as one crossing, so it waits
 * until the cache has done more than go out and come back. */
#ifndef SLUICE_PINNING_H
#define SLUICE_PINNING_H

#include "arena.h"

#include <sluice/context.h>

typedef struct {
    bool is_tried;
    device *pinned_by; /* NULL until it is pinned */
} segment;

typedef struct {
    segment *segments;
    int64_t count, bytes; /* each starts at an address that is a multiple of `bytes` */
    int64_t traffic;
    int under_way; /* segments that are being pinned, with the lock let go */
} pinning;

/* Of a block of the host's arena. */
bool pinning_covers(const block *cached);

/* Where the first segment starts that may be pinned and ends beyond `offset`, or INT64_MAX. */
int64_t pinning_start_beyond(const sluice_context *context, int64_t offset);

/* For the segments that start at `offset` or later. Nothing may be using or pinning them. */
void pinning_undo_beyond(sluice_context *context, int64_t offset);

/* A mover of `card` has packed `bytes` from or to `address` in the host's arena. The lock is let go
 * if that makes it pin a segment. */
void pinning_note_traffic(device *card, const char *address, int64_t bytes);

void pinning_close(sluice_context *context);

#endif
