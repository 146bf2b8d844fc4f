/* The integrals over a solid, from the triangles that bound it. Both gcc and nvcc compile this. */
#ifndef MEMBRANES_MOMENTS_H
#define MEMBRANES_MOMENTS_H

#include "vectors.h"

typedef struct {
    double area, volume;
    vec3 first;
    matrix3 second;
} moments;

/* Those of the tetrahedron between the origin and a triangle. */
ON_BOTH void add_moments(moments *sum, vec3 a, vec3 b, vec3 c) {
    vec3 normal = cross(minus(b, a), minus(c, a)), corners = plus(plus(a, b), c);
    double volume = dot(a, normal) / 6;
    sum->area += norm(normal) / 2;
    sum->volume += volume;
    sum->first = plus_times(sum->first, volume / 4, corners);
    add_outer(&sum->second, volume / 20, a);
    add_outer(&sum->second, volume / 20, b);
    add_outer(&sum->second, volume / 20, c);
    add_outer(&sum->second, volume / 20, corners);
}

ON_BOTH vec3 centre_of(const moments *solid) {
    return times(1 / solid->volume, solid->first);
}

/* Of the ellipsoid with the same moments, in no order. Their directions are the rows of `axes`. */
ON_BOTH vec3 semi_axes_of(const moments *solid, matrix3 *axes) {
    matrix3 spread;
    for (int d = 0; d < 3; d++)
        spread.rows[d] = times(1 / solid->volume, solid->second.rows[d]);
    add_outer(&spread, -1, centre_of(solid));
    *axes = make_diagonal(&spread);
    return vec3_of(sqrt(5 * fabs(spread.rows[0].at[0])), sqrt(5 * fabs(spread.rows[1].at[1])),
                   sqrt(5 * fabs(spread.rows[2].at[2])));
}

#endif
