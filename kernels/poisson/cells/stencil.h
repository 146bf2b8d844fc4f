/* The operator at one cell, and the kernels that apply it. A flux is formed from a difference,
 * which rounds far less than the sum of the stencil's terms would. */
#ifndef POISSON_CELLS_STENCIL_H
#define POISSON_CELLS_STENCIL_H

#include "stencil_kernels.h"

#include <grid/cells.h>

ELEMENTAL const void *column_of(const frame *tiles, int64_t offset) {
    return (const char *)tiles->at[TABLES].data + offset;
}

ELEMENTAL real real_at(const frame *tiles, int64_t column, int64_t index) {
    return READ_ONLY((const real *)column_of(tiles, column) + index);
}

ELEMENTAL int64_t index_at(const frame *tiles, int64_t column, int64_t index) {
    return READ_ONLY((const int32_t *)column_of(tiles, column) + index);
}

ELEMENTAL real *face_at(const view *faces, int layer, int64_t z, int64_t y, int64_t x) {
    return row_of(faces, z, layer * ((faces->shape[Y] - 1) / FACE_LAYERS) + y) + x;
}

typedef struct {
    real z_low, z_high, y_low, y_high, x_low, x_high;
} sides;

ELEMENTAL sides faces_around(const view *faces, spot at) {
    sides k = {READ_ONLY(face_at(faces, LOW_Z_FACES, at.z, at.y, at.x)),
               READ_ONLY(face_at(faces, HIGH_Z_FACES, at.z, at.y, at.x)),
               READ_ONLY(face_at(faces, Y_FACES, at.z, at.y, at.x)),
               READ_ONLY(face_at(faces, Y_FACES, at.z, at.y + 1, at.x)),
               READ_ONLY(face_at(faces, X_FACES, at.z, at.y, at.x)),
               READ_ONLY(face_at(faces, X_FACES, at.z, at.y, at.x + 1))};
    return k;
}

/* 1 where there is a neighbour, and 0 at a wall. `plane` is the cell's along the whole of Z. */
ELEMENTAL sides openings_at(const stencil *given, spot at, int64_t plane) {
    const bool *periodic = given->periodic;
    sides open = {(real)(periodic[Z] | (plane > 0)),
                  (real)(periodic[Z] | (plane < given->axes[Z].length - 1)),
                  (real)(periodic[Y] | (at.y > 0)),
                  (real)(periodic[Y] | (at.y < given->axes[Y].length - 1)),
                  (real)(periodic[X] | !at.is_first),
                  (real)(periodic[X] | !at.is_last)};
    return open;
}

ELEMENTAL sides product(sides a, sides b) {
    sides made = {a.z_low * b.z_low,   a.z_high * b.z_high, a.y_low * b.y_low,
                  a.y_high * b.y_high, a.x_low * b.x_low,   a.x_high * b.x_high};
    return made;
}

typedef struct {
    sides links;
    real shift, diagonal; /* the diagonal is negated, and 0 outside the mask */
} cell_operator;

ELEMENTAL cell_operator operator_of(sides c, real shift) {
    cell_operator made = {c, shift,
                          c.y_low + c.y_high + shift + (c.x_low + c.x_high) + (c.z_low + c.z_high)};
    return made;
}

ELEMENTAL cell_operator operator_at(const frame *tiles, const stencil *given, spot at,
                                    int64_t plane, bool varying) {
    const axis_table *axes = given->axes;
    sides c = {real_at(tiles, axes[Z].low_links, plane), real_at(tiles, axes[Z].high_links, plane),
               real_at(tiles, axes[Y].low_links, at.y),  real_at(tiles, axes[Y].high_links, at.y),
               real_at(tiles, axes[X].low_links, at.x),  real_at(tiles, axes[X].high_links, at.x)};
    if (!varying)
        return operator_of(c, (real)given->shift);
    /* With no shift, a layer that is read anyway will do. */
    int layer = X_FACES + (given->shift > 0) * (VOLUMES - X_FACES);
    real volume = READ_ONLY(face_at(&tiles->at[FACES], layer, at.z, at.y, at.x));
    return operator_of(product(c, faces_around(&tiles->at[FACES], at)),
                       (real)given->shift * volume);
}

/* Of FIELD. At a wall they are some other cell's. Some of it is arithmetic in place of a branch,
 * which would keep gcc from vectorising. */
ELEMENTAL sides neighbours_at(const frame *tiles, spot at) {
    const view *field = &tiles->at[FIELD];
    const real *own = row_of(field, at.z, at.y);
    int64_t is_lowest = at.z == 0, is_highest = at.z == field->shape[Z] - 1;
    const real *below = row_of(&tiles->at[is_lowest * BELOW], at.z - 1 + is_lowest, at.y);
    const real *above = row_of(&tiles->at[is_highest * ABOVE], (1 - is_highest) * (at.z + 1), at.y);
    int64_t rows = field->shape[Y], row = field->strides[Y], last = field->shape[X] - 1;
    sides around = {READ_ONLY(below + at.x),
                    READ_ONLY(above + at.x),
                    READ_ONLY(own + ((at.y == 0) * rows - 1) * row + at.x),
                    READ_ONLY(own + (1 - (at.y == rows - 1) * rows) * row + at.x),
                    READ_ONLY(own + at.x + (at.is_first ? last : -1)),
                    READ_ONLY(own + at.x + (at.is_last ? -last : 1))};
    return around;
}

typedef struct {
    real own, image, diagonal; /* u, A u, and as in cell_operator */
} applied;

/* Beyond a wall, `u` is 0. */
ELEMENTAL applied operate(cell_operator a, sides u, real own) {
    real image = a.links.z_low * (u.z_low - own) - a.shift * own +
                 a.links.z_high * (u.z_high - own) + a.links.y_low * (u.y_low - own) +
                 a.links.y_high * (u.y_high - own) + a.links.x_low * (u.x_low - own) +
                 a.links.x_high * (u.x_high - own);
    applied made = {own, image, a.diagonal};
    return made;
}

ELEMENTAL applied applied_at(const frame *tiles, const stencil *given, spot at, bool varying) {
    sides around = neighbours_at(tiles, at);
    real own = READ_ONLY(cell_of(&tiles->at[FIELD], at));
    int64_t plane = tiles->at[FIELD].origin[Z] + at.z;
    return operate(operator_at(tiles, given, at, plane, varying),
                   product(around, openings_at(given, at, plane)), own);
}

/* One step of weighted Jacobi. */
ELEMENTAL real relaxed(applied u, real source, double weight) {
    real step = (real)weight * real_reciprocal(u.diagonal) * (u.image - source);
    return u.diagonal > 0 ? u.own + step : 0;
}

/* A smoothing step from u = 0. */
ELEMENTAL tally start(const frame *tiles, const stencil *given, spot at, bool varying) {
    int64_t plane = tiles->at[SOURCE].origin[Z] + at.z;
    applied zero = {0, 0, operator_at(tiles, given, at, plane, varying).diagonal};
    *cell_of(&tiles->at[RESULT], at) =
        relaxed(zero, READ_ONLY(cell_of(&tiles->at[SOURCE], at)), given->factor);
    return no_tally();
}

ELEMENTAL tally smooth(const frame *tiles, const stencil *given, spot at, bool varying) {
    *cell_of(&tiles->at[RESULT], at) =
        relaxed(applied_at(tiles, given, at, varying), READ_ONLY(cell_of(&tiles->at[SOURCE], at)),
                given->factor);
    return no_tally();
}

/* With no FIELD, u is 0. The tally is a residual_sums. */
ELEMENTAL tally residual_at(const frame *tiles, const stencil *given, spot at, bool varying,
                            real *defect) {
    applied u = {0, 0, 0};
    if (tiles->at[FIELD].data)
        u = applied_at(tiles, given, at, varying);
    real source = READ_ONLY(cell_of(&tiles->at[SOURCE], at)) - (real)given->mean;
    *defect = source - u.image;
    double r = *defect, own = u.own, scaled = u.diagonal * u.own, b = source;
    return tally_of(r * r, scaled * scaled, own * own, b * b);
}

/* It keeps the residual if there is a RESULT. */
ELEMENTAL tally residual(const frame *tiles, const stencil *given, spot at, bool varying) {
    real defect;
    tally sums = residual_at(tiles, given, at, varying, &defect);
    if (tiles->at[RESULT].data)
        *cell_of(&tiles->at[RESULT], at) = defect;
    return sums;
}

/* The products over the volume of z in FIELD, r in SOURCE, and p in OTHER or else 0. The tally is z
 * A z, p A z, z r and p r. */
ELEMENTAL tally multiply(const frame *tiles, const stencil *given, spot at, bool varying) {
    applied z = applied_at(tiles, given, at, varying);
    double width = real_at(tiles, given->axes[Z].widths, tiles->at[FIELD].origin[Z] + at.z);
    double r = width * READ_ONLY(cell_of(&tiles->at[SOURCE], at)), image = width * z.image;
    double p = tiles->at[OTHER].data ? READ_ONLY(cell_of(&tiles->at[OTHER], at)) : 0;
    return tally_of(z.own * image, p * image, z.own * r, p * r);
}

#define STENCIL_KERNELS(name, function, order)                                                     \
    ELEMENTAL tally name##_uniform(const frame *tiles, const stencil *given, spot at) {            \
        return function(tiles, given, at, false);                                                  \
    }                                                                                              \
    ELEMENTAL tally name##_varying(const frame *tiles, const stencil *given, spot at) {            \
        return function(tiles, given, at, true);                                                   \
    }                                                                                              \
    CELL_KERNEL(name##_uniform, stencil, order);                                                   \
    CELL_KERNEL(name##_varying, stencil, order)

STENCIL_KERNELS(start, start, ANY_ORDER);
STENCIL_KERNELS(smooth, smooth, ANY_ORDER);
STENCIL_KERNELS(residual, residual, WITH_SUMS);
STENCIL_KERNELS(multiply, multiply, WITH_SUMS);

#endif
