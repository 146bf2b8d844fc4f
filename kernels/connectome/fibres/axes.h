/* Vectors of three. */
#ifndef CONNECTOME_AXES_H
#define CONNECTOME_AXES_H

#include <common/teams/lanes.h>

typedef struct {
    float x, y, z;
} axis;

/* fminf and fmaxf are calls on the CPU. NaN gives `low`. */
ELEMENTAL float held_within(float value, float low, float high) {
    return value > high ? high : value > low ? value : low;
}

ELEMENTAL float axis_dot(axis a, axis b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

ELEMENTAL axis axis_cross(axis a, axis b) {
    axis normal = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    return normal;
}

ELEMENTAL axis axis_blend(float of_a, axis a, float of_b, axis b) {
    axis sum = {of_a * a.x + of_b * b.x, of_a * a.y + of_b * b.y, of_a * a.z + of_b * b.z};
    return sum;
}

/* From one unit vector towards another that is at right angles to it. */
ELEMENTAL axis axis_turned(axis from, axis towards, float angle) {
    return axis_blend(cosf(angle), from, sinf(angle), towards);
}

ELEMENTAL axis axis_unit(axis a) {
    float scale = 1 / sqrtf(axis_dot(a, a));
    axis unit = {scale * a.x, scale * a.y, scale * a.z};
    return unit;
}

/* Some unit vector at right angles to a unit vector. */
ELEMENTAL axis axis_across(axis a) {
    float use_x = fabsf(a.x) < 0.7f ? 1 : 0;
    axis other = {use_x, 1 - use_x, 0};
    return axis_unit(axis_cross(a, other));
}

/* With its largest component positive, since its sign means nothing. */
ELEMENTAL void store_axis(axis a, float *stored) {
    float largest = fabsf(a.x) > fabsf(a.y) ? a.x : a.y;
    float sign = (fabsf(a.z) > fabsf(largest) ? a.z : largest) < 0 ? -1 : 1;
    stored[0] = sign * a.x;
    stored[1] = sign * a.y;
    stored[2] = sign * a.z;
}

#endif
