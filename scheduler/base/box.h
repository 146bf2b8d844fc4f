/* Box arithmetic. Inside the runtime, the axes past an array's rank span [0, 1). */
#ifndef SLUICE_BOX_H
#define SLUICE_BOX_H

#include <sizes.h>
#include <sluice/array.h>
#include <string.h>

enum { AXES = SLUICE_MAX_RANK };

static inline sluice_box box_of_shape(int rank, const int64_t *shape) {
    sluice_box box = {0};
    for (int d = 0; d < AXES; d++)
        box.hi[d] = d < rank ? shape[d] : 1;
    return box;
}

static inline int64_t box_length(const sluice_box *box, int axis) {
    return box->hi[axis] - box->lo[axis];
}

static inline int64_t box_volume(const sluice_box *box) {
    int64_t volume = 1;
    for (int d = 0; d < AXES; d++)
        volume *= box_length(box, d);
    return volume;
}

static inline bool box_meets(const sluice_box *a, const sluice_box *b) {
    for (int d = 0; d < AXES; d++)
        if (most(a->lo[d], b->lo[d]) >= least(a->hi[d], b->hi[d]))
            return false;
    return true;
}

static inline bool box_contains(const sluice_box *outer, const sluice_box *inner) {
    for (int d = 0; d < AXES; d++)
        if (inner->lo[d] < outer->lo[d] || inner->hi[d] > outer->hi[d])
            return false;
    return true;
}

static inline bool box_equal(const sluice_box *a, const sluice_box *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

static inline sluice_box box_common(const sluice_box *a, const sluice_box *b) {
    sluice_box common;
    for (int d = 0; d < AXES; d++) {
        common.lo[d] = most(a->lo[d], b->lo[d]);
        common.hi[d] = least(a->hi[d], b->hi[d]);
    }
    return common;
}

/* Relates two sets of axes: index i on axis d of the first is i + shift[d] on the second's axes[d].
 */
typedef struct {
    int axes[AXES];
    int64_t shift[AXES];
} mapping;

static inline mapping mapping_identity(void) {
    mapping identity = {0};
    for (int d = 0; d < AXES; d++)
        identity.axes[d] = d;
    return identity;
}

static inline mapping mapping_inverse(const mapping *forward) {
    mapping inverse = {0};
    for (int d = 0; d < AXES; d++) {
        inverse.axes[forward->axes[d]] = d;
        inverse.shift[forward->axes[d]] = -forward->shift[d];
    }
    return inverse;
}

static inline mapping mapping_then(const mapping *first, const mapping *second) {
    mapping both;
    for (int d = 0; d < AXES; d++) {
        both.axes[d] = second->axes[first->axes[d]];
        both.shift[d] = first->shift[d] + second->shift[first->axes[d]];
    }
    return both;
}

static inline bool mapping_equal(const mapping *a, const mapping *b) {
    return memcmp(a->axes, b->axes, sizeof a->axes) == 0 &&
           memcmp(a->shift, b->shift, sizeof a->shift) == 0;
}

static inline sluice_box box_mapped(const sluice_box *box, const mapping *map) {
    sluice_box mapped = {0};
    for (int d = 0; d < AXES; d++) {
        mapped.lo[map->axes[d]] = box->lo[d] + map->shift[d];
        mapped.hi[map->axes[d]] = box->hi[d] + map->shift[d];
    }
    return mapped;
}

static inline void box_dense_strides(const sluice_box *box, int64_t *strides) {
    int64_t stride = 1;
    for (int d = AXES - 1; d >= 0; d--) {
        strides[d] = stride;
        stride *= box_length(box, d);
    }
}

#endif
