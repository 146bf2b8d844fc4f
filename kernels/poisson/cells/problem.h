/* From what the caller gives to the discrete problem: faces, the right-hand side, and means. */
#ifndef POISSON_CELLS_PROBLEM_H
#define POISSON_CELLS_PROBLEM_H

#include "stencil.h"

#include <exact_sums.h>
#include <grid/any_real.h>

/* In any layout. Where there is no such view, 1. */
ELEMENTAL double given_at(const view *tile, sluice_type type, spot at) {
    return tile->data ? any_real(tile->data, type, offset_in(tile, at.z, at.y, at.x)) : 1;
}

ELEMENTAL bool is_inside(const view *faces_view, spot at) {
    return !faces_view->data || READ_ONLY(face_at(faces_view, VOLUMES, at.z, at.y, at.x)) > 0;
}

ELEMENTAL bool has_fault(double value, fault sought) {
    return sought == NOT_A_NUMBER ? isnan(value)
           : sought == TOO_SMALL  ? value != 0 && fabs(value) < LEAST_TO_SQUARE
                                  : !isfinite(value) || (sought == NOT_POSITIVE && value <= 0);
}

/* Adds up the count, the indices and the values of the faulty cells inside the mask. */
ELEMENTAL tally locate(const frame *tiles, const inspection *given, spot at) {
    double value = given_at(&tiles->at[FIELD], given->field_type, at);
    double index = (double)((at.z * tiles->shape[Y] + at.y) * tiles->shape[X] + at.x);
    bool counts = index < given->limit && has_fault(value, given->sought) &&
                  given_at(&tiles->at[OTHER], given->mask_type, at) != 0;
    return counts ? tally_of(1, index, value, 0) : no_tally();
}

/* RESULT is k, and 0 outside the mask. Adds up the faults of both, and the cells inside with their
 * k and 1 / k. */
ELEMENTAL tally conductivity(const frame *tiles, const inspection *given, spot at) {
    double k = given_at(&tiles->at[FIELD], given->field_type, at);
    double inside = given_at(&tiles->at[OTHER], given->mask_type, at);
    *cell_of(&tiles->at[RESULT], at) = inside != 0 ? (real)k : 0;
    return inside == 0 ? no_tally()
                       : tally_of(has_fault(k, NOT_POSITIVE) || has_fault(inside, NOT_A_NUMBER), 1,
                                  k, 1 / k);
}

/* The harmonic mean, with the same bits from both sides and no overflow. */
ELEMENTAL real face_of(real own, real other, real open) {
    real low = own < other ? own : other, high = own < other ? other : own;
    return open == 0 ? own : low > 0 ? low * (2 / (1 + low / high)) : 0;
}

/* From the conductivity in FIELD. */
ELEMENTAL tally faces(const frame *tiles, const stencil *given, spot at) {
    const view *made = &tiles->at[FACES];
    sides open = openings_at(given, at, tiles->at[FIELD].origin[Z] + at.z);
    sides k = neighbours_at(tiles, at);
    real own = READ_ONLY(cell_of(&tiles->at[FIELD], at));
    *face_at(made, LOW_Z_FACES, at.z, at.y, at.x) = face_of(own, k.z_low, open.z_low);
    *face_at(made, HIGH_Z_FACES, at.z, at.y, at.x) = face_of(own, k.z_high, open.z_high);
    *face_at(made, VOLUMES, at.z, at.y, at.x) = own > 0 ? 1 : 0;
    *face_at(made, Y_FACES, at.z, at.y, at.x) = face_of(own, k.y_low, open.y_low);
    *face_at(made, X_FACES, at.z, at.y, at.x) = face_of(own, k.x_low, open.x_low);
    if (at.y == tiles->shape[Y] - 1)
        *face_at(made, Y_FACES, at.z, at.y + 1, at.x) = face_of(own, k.y_high, open.y_high);
    if (at.is_last)
        *face_at(made, X_FACES, at.z, at.y, at.x + 1) = face_of(own, k.x_high, open.x_high);
    return no_tally();
}

/* `outer` and `inner` are the cell's indices on the two other axes. */
ELEMENTAL double face_term(const frame *tiles, const boundary_terms *given, int axis, int side,
                           int64_t outer, int64_t inner) {
    const view *values = &tiles->at[FACE_VALUES + 2 * axis + side];
    int64_t offset = !given->is_flat ? offset_in(values, outer, 0, inner)
                                     : offset_in(values, 0, 0, axis == Z ? inner : outer);
    double value =
        values->data ? any_real(values->data, given->type, offset) : given->constants[axis][side];
    return given->factors[axis][side] * value;
}

/* RESULT is FIELD, which is f, less what the boundary values bring, and 0 outside the mask. Adds up
 * the squares of f and of RESULT. */
ELEMENTAL tally boundary(const frame *tiles, const boundary_terms *given, spot at) {
    real *made = cell_of(&tiles->at[RESULT], at);
    if (!is_inside(&tiles->at[FACES], at)) {
        *made = 0;
        return no_tally();
    }
    int64_t plane = tiles->at[FIELD].origin[Z] + at.z;
    double f = given_at(&tiles->at[FIELD], given->type, at), terms = given->offset;
    bool is_z_low = plane == 0, is_z_high = plane == given->plane_count - 1;
    bool is_y_low = at.y == 0, is_y_high = at.y == tiles->shape[Y] - 1;
    if (is_z_low | is_z_high | is_y_low | is_y_high | at.is_first | at.is_last) {
        sides k = {1, 1, 1, 1, 1, 1};
        if (tiles->at[FACES].data)
            k = faces_around(&tiles->at[FACES], at);
        terms += is_z_low ? k.z_low * face_term(tiles, given, Z, 0, at.y, at.x) : 0;
        terms += is_z_high ? k.z_high * face_term(tiles, given, Z, 1, at.y, at.x) : 0;
        terms += is_y_low ? k.y_low * face_term(tiles, given, Y, 0, plane, at.x) : 0;
        terms += is_y_high ? k.y_high * face_term(tiles, given, Y, 1, plane, at.x) : 0;
        terms += at.is_first ? k.x_low * face_term(tiles, given, X, 0, plane, at.y) : 0;
        terms += at.is_last ? k.x_high * face_term(tiles, given, X, 1, plane, at.y) : 0;
    }
    *made = (real)(f - terms);
    return tally_of(f * f, (f - terms) * (f - terms), 0, 0);
}

/* The row of PARTS for a cell, or NULL if its part is not singular. With no LABELS, all is one. */
ELEMENTAL double *part_at(const frame *tiles, int64_t z, int64_t y, int64_t x) {
    const view *labels = &tiles->at[LABELS];
    int64_t part = 0;
    if (labels->data)
        part = ((const int32_t *)tiles->at[PART_OF_LABEL]
                    .data)[((const int32_t *)labels->data)[offset_in(labels, z, y, x)]];
    return part < 0 || !tiles->at[PARTS].data
               ? NULL
               : (double *)tiles->at[PARTS].data + part * tiles->at[PARTS].strides[Z];
}

/* Adds FIELD over the volume to PARTS. A cell of the frame is a stretch of a row. */
ELEMENTAL tally sum_parts(const frame *tiles, const part_summing *given, spot at) {
    const view *field = &tiles->at[FIELD];
    const real *row = row_of(field, at.z, at.y);
    double width = real_at(tiles, given->widths, field->origin[Z] + at.z);
    int64_t end = (at.x + 1) * field->shape[X] / tiles->shape[X];
    for (int64_t x = at.x * field->shape[X] / tiles->shape[X]; x < end;) {
        double *part = part_at(tiles, at.z, at.y, x), sum = 0, squares = 0;
        for (; x < end && part_at(tiles, at.z, at.y, x) == part; x++) {
            sum += row[x];
            squares += (double)row[x] * row[x];
        }
        if (!part)
            continue;
        double high = rounded_term(width * sum, given->high_rounding);
        double low = rounded_term(width * sum - high, given->low_rounding);
        add_atomically(&part[SUM_HIGH], high);
        add_atomically(&part[SUM_LOW], low);
        add_atomically(&part[SUM_OF_SQUARES], width * squares);
    }
    return no_tally();
}

/* Takes each part's mean off RESULT, and clears it outside the mask. A factor other than 0 has it
 * rounded to f32. */
ELEMENTAL tally centre(const frame *tiles, const stencil *given, spot at) {
    const double *part = part_at(tiles, at.z, at.y, at.x);
    real *own = cell_of(&tiles->at[RESULT], at);
    double value = is_inside(&tiles->at[FACES], at) ? *own - (part ? part[PART_MEAN] : 0) : 0;
    *own = given->factor != 0 ? (float)value : (real)value;
    return no_tally();
}

CELL_KERNEL(locate, inspection, WITH_SUMS);
CELL_KERNEL(conductivity, inspection, WITH_SUMS);
CELL_KERNEL(faces, stencil, ANY_ORDER);
CELL_KERNEL(boundary, boundary_terms, WITH_SUMS);
CELL_KERNEL(sum_parts, part_summing, ANY_ORDER);
CELL_KERNEL(centre, stencil, ANY_ORDER);

#endif
