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

typedef struct {
    sides links;
    real shift, diagonal; /* the diagonal, negated; 0 outside the mask */
} cell_operator;

/* `plane` is the cell's along the whole of Z. */
ELEMENTAL cell_operator operator_at(const frame *tiles, const stencil *given, spot at,
                                    int64_t plane, bool varying) {
    const axis_table *axes = given->axes;
    sides c = {real_at(tiles, axes[Z].low_links, plane), real_at(tiles, axes[Z].high_links, plane),
               real_at(tiles, axes[Y].low_links, at.y),  real_at(tiles, axes[Y].high_links, at.y),
               real_at(tiles, axes[X].low_links, at.x),  real_at(tiles, axes[X].high_links, at.x)};
    real shift = (real)given->shift;
    if (varying) {
        sides k = faces_around(&tiles->at[FACES], at);
        c.z_low *= k.z_low, c.z_high *= k.z_high;
        c.y_low *= k.y_low, c.y_high *= k.y_high;
        c.x_low *= k.x_low, c.x_high *= k.x_high;
        /* With no shift, any layer that is read anyway will do. */
        shift *= READ_ONLY(
            face_at(&tiles->at[FACES], given->shift > 0 ? VOLUMES : X_FACES, at.z, at.y, at.x));
    }
    cell_operator made = {c, shift,
                          c.x_low + c.x_high + c.y_low + c.y_high + shift + c.z_low + c.z_high};
    return made;
}

/* 1 where there is a neighbour, and 0 at a wall. */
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

/* Of FIELD. At a wall they are some other cell's. */
ELEMENTAL sides neighbours_at(const frame *tiles, spot at) {
    const view *field = &tiles->at[FIELD];
    const real *own = cell_of(field, at);
    int64_t last_y = field->shape[Y] - 1, last_x = field->shape[X] - 1;
    sides around = {
        READ_ONLY(at.z > 0 ? own - field->strides[Z] : row_of(&tiles->at[BELOW], 0, at.y) + at.x),
        READ_ONLY(at.z < field->shape[Z] - 1 ? own + field->strides[Z]
                                             : row_of(&tiles->at[ABOVE], 0, at.y) + at.x),
        READ_ONLY(own + (at.y > 0 ? -1 : last_y) * field->strides[Y]),
        READ_ONLY(own + (at.y < last_y ? 1 : -last_y) * field->strides[Y]),
        READ_ONLY(own + (at.is_first ? last_x : -1)),
        READ_ONLY(own + (at.is_last ? -last_x : 1))};
    return around;
}

ELEMENTAL real operate(cell_operator a, sides open, sides u, real own) {
    return a.links.x_low * (open.x_low * u.x_low - own) +
           a.links.x_high * (open.x_high * u.x_high - own) +
           (a.links.y_low * (open.y_low * u.y_low - own) +
            a.links.y_high * (open.y_high * u.y_high - own)) +
           (a.links.z_low * (open.z_low * u.z_low - own) +
            a.links.z_high * (open.z_high * u.z_high - own)) -
           a.shift * own;
}

typedef struct {
    real own, image, diagonal; /* u, A u, and as in cell_operator */
} applied;

ELEMENTAL applied applied_at(const frame *tiles, const stencil *given, spot at, bool varying) {
    int64_t plane = tiles->at[FIELD].origin[Z] + at.z;
    cell_operator a = operator_at(tiles, given, at, plane, varying);
    real own = READ_ONLY(cell_of(&tiles->at[FIELD], at));
    applied made = {own, operate(a, openings_at(given, at, plane), neighbours_at(tiles, at), own),
                    a.diagonal};
    return made;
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

/* RESULT = A FIELD. Adds up FIELD times RESULT, and FIELD times SOURCE, over the volume. */
ELEMENTAL tally apply(const frame *tiles, const stencil *given, spot at, bool varying) {
    applied p = applied_at(tiles, given, at, varying);
    double weighted =
        (double)p.own * real_at(tiles, given->axes[Z].widths, tiles->at[FIELD].origin[Z] + at.z);
    real source = READ_ONLY(cell_of(&tiles->at[SOURCE], at));
    *cell_of(&tiles->at[RESULT], at) = p.image;
    return tally_of(weighted * p.image, weighted * source, 0, 0);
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
STENCIL_KERNELS(apply, apply, WITH_SUMS);

#endif
