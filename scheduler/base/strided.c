/* Copies between two layouts of any order, in cells that suit the CPU's cache. */
#include "grid.h"
#include "rows.h"

#include <sluice/ranks.h>
#include <sluice/store.h>
#include <stdlib.h>

enum { TRANSPOSED_EDGE = 32, STRAIGHT_VOLUME = 1 << 16 };

typedef struct {
    sluice_box box;
    place to, from;
} strided_copy;

static int64_t step_along(const sluice_extent *extent, const int64_t *strides, int axis) {
    return axis < extent->rank && extent->shape[axis] > 1 ? llabs(strides[axis]) : INT64_MAX;
}

/* With the axes in the order of the destination's memory, its inner one last. */
static strided_copy in_order(const sluice_extent *extent, void *to, const int64_t *to_strides,
                             const void *from, const int64_t *from_strides) {
    strided_copy sorted = {.to.data = to, .from.data = (char *)from};
    for (int d = 0; d < AXES; d++) {
        int64_t step = step_along(extent, to_strides, d);
        int position = 0;
        for (int other = 0; other < AXES; other++) {
            int64_t others = step_along(extent, to_strides, other);
            position += others > step || (others == step && other < d);
        }
        bool is_given = d < extent->rank;
        sorted.box.hi[position] = is_given ? extent->shape[d] : 1;
        sorted.to.strides[position] = is_given ? to_strides[d] : 0;
        sorted.from.strides[position] = is_given ? from_strides[d] : 0;
    }
    return sorted;
}

/* A transposed cell is square, so that the lines of both its ends stay in the cache. */
static grid cells_of(const strided_copy *copy) {
    int inner = AXES - 1;
    int64_t unit[AXES];
    for (int d = AXES - 1; d >= 0; d--) {
        unit[d] = 1;
        if (box_length(&copy->box, d) > 1 &&
            llabs(copy->from.strides[d]) < llabs(copy->from.strides[inner]))
            inner = d;
    }
    bool transposes = inner != AXES - 1;
    unit[inner] = transposes ? TRANSPOSED_EDGE : 1;
    return grid_cut(&copy->box, unit, (int64_t[AXES]){0},
                    transposes ? TRANSPOSED_EDGE * TRANSPOSED_EDGE : STRAIGHT_VOLUME);
}

void sluice_copy_share(const sluice_extent *extent, void *to, const int64_t *to_strides,
                       const void *from, const int64_t *from_strides, int share, int shares) {
    const strided_copy copy = in_order(extent, to, to_strides, from, from_strides);
    if (box_volume(&copy.box) == 0)
        return;
    const grid cells = cells_of(&copy);
    int64_t bytes = sluice_type_size(extent->type);
    const sluice_portion own = sluice_portion_of(cells.count, 1, shares, share);
    for (int64_t i = own.first; i < own.first + own.count; i++) {
        sluice_box cell = grid_cell(&cells, i);
        place target = place_within(copy.to, bytes, &copy.box, &cell);
        place source = place_within(copy.from, bytes, &copy.box, &cell);
        place_copy(&cell, bytes, &target, &source);
    }
}

void sluice_copy_strided(const sluice_extent *extent, void *to, const int64_t *to_strides,
                         const void *from, const int64_t *from_strides) {
    sluice_copy_share(extent, to, to_strides, from, from_strides, 0, 1);
}
