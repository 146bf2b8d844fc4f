/* Elements and stretches, for this folder's kernels. */
#ifndef CONNECTOME_CELLS_H
#define CONNECTOME_CELLS_H

#include "kernels.h"

#include <common/teams/lanes.h>

/* The lanes share out the indices from `from` to `to`. */
// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare
#define FOR_RANGE(index, from, to)                                                                 \
    for (int64_t index = (from) + lane(); index < (to); index += LANES)
// NOLINTEND(bugprone-macro-parentheses)

ELEMENTAL void set_cell(row_set rows, int64_t row, int64_t column, double value) {
    int64_t at = row * rows.row_stride + column * rows.frame_stride;
    if (rows.is_double)
        ((double *)rows.data)[at] = value;
    else
        ((float *)rows.data)[at] = (float)value;
}

ELEMENTAL row_set moved_by(row_set rows, int64_t elements) {
    rows.data = (char *)rows.data + elements * (rows.is_double ? 8 : 4);
    return rows;
}

typedef struct {
    int64_t row, from, to;
} stretch;

/* Units run along each row in turn. */
ELEMENTAL stretch stretch_of(int64_t unit, int64_t columns, int64_t length) {
    int64_t in_row = (columns + length - 1) / length, from = unit % in_row * length;
    stretch part = {unit / in_row, from, from + length < columns ? from + length : columns};
    return part;
}

#endif
