/* The three-point delta function of Roma, Peskin and Berger (1999), along one axis. */
#ifndef IMMERSED_DELTA_H
#define IMMERSED_DELTA_H

#include "shares.h"

/* Whatever the position, the indices are in the box. */
typedef struct {
    int32_t at[TAPS];
    double weight[TAPS];
} taps;

/* In cells from the box's low side, and within the box. */
ELEMENTAL double place_along(const flow_box *box, int axis, double position) {
    double length = (double)box->shape[axis], place = position / box->spacing;
    if (!box->has_walls[axis] && !(place >= 0 && place < length))
        place -= length * floor(place / length);
    return confined(place, 0, length);
}

/* Beyond a wall lies the field's mirror image, times `parity`. A face on a wall has no weight. */
ELEMENTAL taps taps_along(const flow_box *box, int axis, double place, bool on_faces,
                          double parity) {
    int32_t length = (int32_t)box->shape[axis], shift = !on_faces;
    int32_t nearest = (int32_t)(on_faces ? place + 0.5 : place);
    double offset = place - nearest - 0.5 * shift, root = sqrt(1 - 3 * offset * offset);
    double sides = (2 - root) * (1.0 / 6);
    taps made = {{0}, {sides - offset / 2, 1 - 2 * sides, sides + offset / 2}};
    UNROLLED
    for (int i = 0; i < TAPS; i++) {
        int32_t at = nearest - 1 + i;
        if (!box->has_walls[axis]) {
            at += at < 0 ? length : at >= length ? -length : 0;
        } else if (on_faces && (at == 0 || at == length)) {
            at = 0;
            made.weight[i] = 0;
        } else if (at < 0 || at >= length) {
            at = (at < 0 ? 0 : 2 * length) - at - shift;
            made.weight[i] *= parity;
        }
        made.at[i] = at;
    }
    return made;
}

/* Whether a vertex may reach some of `planes`. */
ELEMENTAL bool is_near(const flow_box *box, double place, interval planes) {
    double length = (double)box->shape[Z];
    double gap = fabs(place - 0.5 * (double)(planes.from + planes.to));
    double reach = 0.5 * (double)(planes.to - planes.from) + 2;
    return gap < reach || length - gap < reach;
}

/* Of a vertex on the staggered grid: a component takes faces along its own axis. */
typedef struct {
    taps along[GRID_AXES][2]; /* centres, then faces */
} footprint;

ELEMENTAL footprint footprint_of(const flow_box *box, const double *position) {
    footprint made;
    UNROLLED
    for (int axis = 0; axis < GRID_AXES; axis++) {
        double place = place_along(box, axis, position[axis]);
        made.along[axis][0] = taps_along(box, axis, place, false, -1);
        made.along[axis][1] = taps_along(box, axis, place, true, -1);
    }
    return made;
}

#endif
