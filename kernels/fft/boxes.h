/* Boxes of three axes. Those that an array lacks come last, and have length 1. */
#ifndef FFT_BOXES_H
#define FFT_BOXES_H

#include <sizes.h>
#include <sluice/array.h>

enum { FFT_AXES = 3, NO_AXIS = -1 };

/* From the slowest axis in memory to the fastest. */
typedef struct {
    int axes[FFT_AXES];
} axis_order;

static inline bool has_axis(unsigned axes, int axis) {
    return axis != NO_AXIS && axes >> axis & 1U;
}

static inline int64_t length_of(const sluice_box *box, int axis) {
    return box->hi[axis] - box->lo[axis];
}

static inline int64_t volume_on(const sluice_box *box, unsigned axes) {
    int64_t volume = 1;
    for (int d = 0; d < FFT_AXES; d++)
        volume *= has_axis(axes, d) ? length_of(box, d) : 1;
    return volume;
}

static inline int64_t volume_of(const sluice_box *box) {
    return volume_on(box, ~0U);
}

static inline sluice_box box_of_extent(int rank, const int64_t *shape) {
    return (sluice_box){.hi = {shape[0], rank > 1 ? shape[1] : 1, rank > 2 ? shape[2] : 1}};
}

static inline sluice_box common_part(sluice_box a, const sluice_box *b) {
    for (int d = 0; d < FFT_AXES; d++) {
        a.lo[d] = most(a.lo[d], b->lo[d]);
        a.hi[d] = most(a.lo[d], least(a.hi[d], b->hi[d]));
    }
    return a;
}

/* The frequencies that a real transform of `points` keeps. */
static inline sluice_box halved_on(sluice_box points, int axis) {
    if (axis != NO_AXIS)
        points.hi[axis] = points.hi[axis] / 2 + 1;
    return points;
}

/* Axes of length 1 come first. */
static inline axis_order order_of(const sluice_box *box, const int64_t *strides) {
    int64_t keys[FFT_AXES];
    for (int d = 0; d < FFT_AXES; d++)
        keys[d] = length_of(box, d) > 1 ? strides[d] : INT64_MAX;
    axis_order order = {{0}};
    for (int d = 0; d < FFT_AXES; d++) {
        int place = 0;
        for (int other = 0; other < FFT_AXES; other++)
            place += keys[other] > keys[d] || (keys[other] == keys[d] && other < d);
        order.axes[place] = d;
    }
    return order;
}

/* A box in pieces of up to `piece`, which are numbered in `order`. */
typedef struct {
    sluice_box whole, piece;
    axis_order order;
} cutting;

static inline int64_t pieces_along(const cutting *cut, int axis) {
    return divide_up(length_of(&cut->whole, axis), length_of(&cut->piece, axis));
}

static inline int64_t piece_count(const cutting *cut) {
    return pieces_along(cut, 0) * pieces_along(cut, 1) * pieces_along(cut, 2);
}

static inline sluice_box piece_at(const cutting *cut, int64_t index) {
    sluice_box box = cut->whole;
    for (int i = FFT_AXES - 1; i >= 0; i--) {
        int d = cut->order.axes[i];
        box.lo[d] += index % pieces_along(cut, d) * length_of(&cut->piece, d);
        box.hi[d] = least(box.hi[d], box.lo[d] + length_of(&cut->piece, d));
        index /= pieces_along(cut, d);
    }
    return box;
}

#endif
