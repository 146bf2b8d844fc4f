/* A unit's part of a division. */
#ifndef IMMERSED_SHARES_H
#define IMMERSED_SHARES_H

#include "kernels.h"

#include <common/teams/lanes.h>

typedef struct {
    int64_t from, to;
} interval;

ELEMENTAL bool holds(interval range, int64_t index) {
    return index >= range.from && index < range.to;
}

/* Only the CPU has several bands, and then one batch. */
ELEMENTAL interval items_of(const division *work, int64_t unit) {
    int64_t from = work->bands > 1 ? 0 : unit * work->batch, to = from + work->batch;
    interval items = {from, to < work->items ? to : work->items};
    return items;
}

/* Counted from the box's first plane. */
ELEMENTAL interval band_of(const division *work, const view *field, int64_t unit) {
    int64_t first = field->origin[Z], count = field->shape[Z];
    interval planes = {first, first + count};
    if (work->bands > 1) {
        planes.from = first + unit * count / work->bands;
        planes.to = first + (unit + 1) * count / work->bands;
    }
    return planes;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare
#define FOR_ITEMS(item, work, unit)                                                                \
    for (int64_t item = items_of(work, unit).from + lane(), end = items_of(work, unit).to;         \
         item < end; item += LANES)
// NOLINTEND(bugprone-macro-parentheses)

ELEMENTAL double *row_at(const view *field, int64_t z, int64_t y) {
    return (double *)field->data + offset_in(field, z - field->origin[Z], y, 0);
}

ELEMENTAL void add_in_band(double *sum, double term) {
#ifdef __CUDACC__
    atomicAdd(sum, term);
#else
    *sum += term;
#endif
}

/* NaN becomes `low`. */
ELEMENTAL double confined(double value, double low, double high) {
    return value > low ? (value < high ? value : high) : low;
}

#endif
