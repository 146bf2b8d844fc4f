/* Arrays inside the runtime. A root orders its axes from slowest to fastest; handles are views. */
#ifndef SLUICE_ROOT_H
#define SLUICE_ROOT_H

#include "../base/rows.h"
#include "../graph/hazard.h"
#include "arena.h"

#include <sluice/store.h>

typedef struct root root;
typedef struct memo memo;
typedef struct journal journal;

/* Memory that holds a box of an array: its home, or a block of some device's cache. */
struct buffer {
    root *root;     /* NULL for a workspace */
    device *device; /* NULL for the home of a stored or scratch array */
    block *block;   /* NULL for a home */
    sluice_box box;
    place at;
    bool pinned_pages;
    hazards hazards;
    list copies;          /* the regions of it that are valid */
    sluice_box assembled; /* known to be valid, however many regions make it up; may be empty */
    int pins;             /* while it is being planned with, or held */
    int64_t next_use, uses_seen;
    memo *memo; /* if it holds what was derived from the box, and no copy of it */

    /* A partial sum, whose box is still to get beta * addend on the way home. */
    region *partial, *addend;
    root *addend_root;
    mapping to_addend;
    sluice_scalar beta;
};

/* The home is valid wherever no copy is dirty and no partial sum is pending. */
struct root {
    sluice_context *context;
    int64_t id;
    sluice_extent extent;
    int64_t element_bytes;
    int handles, users; /* the caller's, and operands of unfinished items */
    bool writable, is_scratch;
    bool expects_flush;
    int triangle;       /* the home takes what has triangle * (index 0 - index 1) >= 0 */
    bool *home_changed; /* the caller's, or NULL */
    journal *journal;   /* while work on it may have to be repeated */
    sluice_store store; /* of a scratch array, set when it first spills */
    buffer home;
    boxmap copies, partials, addends, memos; /* each region's owner is a buffer */
    boxmap uses;                             /* by the items in the window */
    int64_t uses_changed;
    buffer *last_assembled[SLUICE_MAX_DEVICES];
};

struct sluice_array {
    root *root;
    sluice_extent extent;
    mapping to_root;
};

/* The array whose home the buffer is, or NULL. */
static inline const root *home_of(const buffer *holder) {
    return holder == &holder->root->home ? holder->root : NULL;
}

static inline void tell_watcher(const root *written) {
    if (written && written->home_changed)
        *written->home_changed = true;
}

sluice_status check_extent(const sluice_extent *extent);

static inline int64_t extent_bytes(const sluice_extent *extent) {
    sluice_box whole = box_of_shape(extent->rank, extent->shape);
    return box_volume(&whole) * sluice_type_size(extent->type);
}

/* `particular` holds what depends on the kind of array. The context is locked. */
sluice_array *array_new(sluice_context *context, const sluice_extent *extent,
                        const mapping *to_root, const root *particular);

/* Checks a caller's box (NULL: all) and gives it on the root's axes. */
sluice_status array_box(const sluice_array *array, const sluice_box *box, sluice_box *on_root);

/* Gives a scratch array its temporary file. */
sluice_status spill_open(root *scratch);

#endif
