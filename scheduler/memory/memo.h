/* Memos: buffers of a device's cache that hold what bodies have derived from a box. */
#ifndef SLUICE_MEMO_H
#define SLUICE_MEMO_H

#include "cache.h"

typedef struct {
    const void *kind;
    int64_t bytes;
    int axes[AXES]; /* a transposed view has the same box, and derives something else */
} memo_key;

struct memo {
    memo_key key;
    region *source;
    int64_t mark; /* the bodies' own */
    int owners;   /* its buffer, and operands of unfinished tasks */
};

/* These return a pinned buffer, or NULL if there is none or no room. */
buffer *memo_find(root *array, const device *user, const sluice_box *box, const memo_key *key);
buffer *memo_new(const room_request *request, root *array, const sluice_box *box,
                 const memo_key *key);

memo *memo_share(memo *shared);
void memo_release(memo *shared); /* NULL is fine */

/* Leaves the buffer with nothing valid in it. */
void memo_detach(buffer *holder);

/* Drops all that were derived from any part of `box`. */
void memos_forget(root *array, const sluice_box *box);

#endif
