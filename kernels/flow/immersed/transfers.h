/* From vertices to a slab of the grid, and back. */
#ifndef IMMERSED_TRANSFERS_H
#define IMMERSED_TRANSFERS_H

#include "delta.h"

#include <exact_sums.h>

ELEMENTAL void prepare_row(const preparing *given, int64_t unit) {
    const view *field = &given->field;
    double *row = row_at(field, field->origin[Z] + unit / field->shape[Y], unit % field->shape[Y]);
    FOR_SHARE (x, field->shape[X])
        row[x] = given->keeps ? rounded_term(row[x], given->rounding) : 0;
}

TEAM_KERNEL(prepare_row, preparing);

/* On a card, lanes that are neighbours add to cells that are, so their atomics go as one. */
enum { LANES_OF_A_VERTEX = LANES > 1 ? TAPS : 1 };

ELEMENTAL void spread_component(const spreading *given, interval planes, const footprint *reach,
                                int component, int first_tap, double push) {
    const taps *z = &reach->along[Z][component == Z], *y = &reach->along[Y][component == Y];
    const taps *x = &reach->along[X][component == X];
    UNROLLED
    for (int i = 0; i < TAPS; i += LANES_OF_A_VERTEX) {
        /* An index that is known only at run time would put the taps in a card's slow memory. */
        int tap = first_tap + i;
        int32_t column = tap == 0 ? x->at[0] : tap == 1 ? x->at[1] : x->at[2];
        double share = push * (tap == 0 ? x->weight[0] : tap == 1 ? x->weight[1] : x->weight[2]);
        UNROLLED
        for (int k = 0; k < TAPS; k++) {
            if (!holds(planes, z->at[k]))
                continue;
            UNROLLED
            for (int j = 0; j < TAPS; j++)
                add_in_band(
                    row_at(&given->field, z->at[k], component * given->box.shape[Y] + y->at[j]) +
                        column,
                    rounded_term(share * z->weight[k] * y->weight[j], given->rounding));
        }
    }
}

ELEMENTAL void spread_forces(const spreading *given, int64_t unit) {
    interval planes = band_of(&given->work, &given->field, unit);
    FOR_ITEMS(item, &given->work, unit) {
        int64_t first = item / LANES_OF_A_VERTEX * GRID_AXES;
        const double *position = given->positions + first;
        if (!is_near(&given->box, place_along(&given->box, Z, position[Z]), planes))
            continue;
        footprint reach = footprint_of(&given->box, position);
        UNROLLED
        for (int component = 0; component < GRID_AXES; component++)
            spread_component(given, planes, &reach, component, (int)(item % LANES_OF_A_VERTEX),
                             given->scale * given->forces[first + component]);
    }
}

TEAM_KERNEL(spread_forces, spreading);

ELEMENTAL double weighted_sum(const view *field, interval planes, int64_t first_row, const taps *z,
                              const taps *y, const taps *x) {
    double sum = 0;
    UNROLLED
    for (int k = 0; k < TAPS; k++) {
        if (!holds(planes, z->at[k]))
            continue;
        UNROLLED
        for (int j = 0; j < TAPS; j++) {
            const double *row = row_at(field, z->at[k], first_row + y->at[j]);
            sum += z->weight[k] * y->weight[j] *
                   (x->weight[0] * row[x->at[0]] + x->weight[1] * row[x->at[1]] +
                    x->weight[2] * row[x->at[2]]);
        }
    }
    return sum;
}

/* A ghost is twice the wall's velocity less its image, which supplies the weight that the taps
 * lack. */
ELEMENTAL double walls_part(const gathering *given, const footprint *reach, int component) {
    double part = 0;
    UNROLLED
    for (int axis = 0; axis < GRID_AXES; axis++) {
        const taps *across = &reach->along[axis][0];
        if (given->box.has_walls[axis] && axis != component)
            part += (1 - across->weight[0] - across->weight[1] - across->weight[2]) *
                    given->wall_velocity[axis][across->at[1] > 0][component];
    }
    return part;
}

ELEMENTAL void gather_velocities(const gathering *given, int64_t unit) {
    interval planes = band_of(&given->work, &given->field, unit);
    FOR_ITEMS(vertex, &given->work, unit) {
        const double *position = given->positions + vertex * GRID_AXES;
        if (!given->is_first &&
            !is_near(&given->box, place_along(&given->box, Z, position[Z]), planes))
            continue;
        footprint reach = footprint_of(&given->box, position);
        double *velocity = given->values + vertex * GRID_AXES, sums[GRID_AXES];
        UNROLLED
        for (int c = 0; c < GRID_AXES; c++)
            sums[c] = (given->is_first ? walls_part(given, &reach, c) : velocity[c]) +
                      weighted_sum(&given->field, planes, c * given->box.shape[Y],
                                   &reach.along[Z][c == Z], &reach.along[Y][c == Y],
                                   &reach.along[X][c == X]);
        UNROLLED
        for (int c = 0; c < GRID_AXES; c++)
            velocity[c] = sums[c];
    }
}

TEAM_KERNEL(gather_velocities, gathering);

/* How the weights change with the place. */
ELEMENTAL taps slopes_of(taps plain) {
    double tilt = (plain.weight[2] - plain.weight[0]) / (3 * plain.weight[1] - 1);
    plain.weight[0] = (tilt - 1) / 2;
    plain.weight[1] = -tilt;
    plain.weight[2] = (tilt + 1) / 2;
    return plain;
}

ELEMENTAL void gather_nearness(const gathering *given, int64_t unit) {
    const flow_box *box = &given->box;
    interval planes = band_of(&given->work, &given->field, unit);
    FOR_ITEMS(vertex, &given->work, unit) {
        const double *position = given->positions + vertex * GRID_AXES;
        if (!given->is_first && !is_near(box, place_along(box, Z, position[Z]), planes))
            continue;
        taps along[GRID_AXES][2];
        UNROLLED
        for (int axis = 0; axis < GRID_AXES; axis++) {
            along[axis][0] =
                taps_along(box, axis, place_along(box, axis, position[axis]), false, 1);
            along[axis][1] = slopes_of(along[axis][0]);
        }
        double *nearness = given->values + vertex * NEARNESS_COUNT, sums[NEARNESS_COUNT];
        UNROLLED
        for (int i = 0; i < NEARNESS_COUNT; i++)
            sums[i] = (given->is_first ? 0 : nearness[i]) +
                      weighted_sum(&given->field, planes, 0, &along[Z][i == Z], &along[Y][i == Y],
                                   &along[X][i == X]);
        UNROLLED
        for (int i = 0; i < NEARNESS_COUNT; i++)
            nearness[i] = sums[i];
    }
}

TEAM_KERNEL(gather_nearness, gathering);

#endif
