/* A smooth convex body around a cell: all that is within `rounding` of an ellipsoid. It fits a
 * sphere exactly and a red cell's outline closely, and two of them are cheap to keep apart. */
#ifndef MEMBRANES_HULL_H
#define MEMBRANES_HULL_H

#include "surface.h"

typedef struct {
    matrix3 axes; /* as rows */
    vec3 semi_axes;
    double rounding;
} hull;

/* Around points whose centre is 0. */
hull hull_around(const vec3 *points, int64_t count, const matrix3 *axes);

/* With its rounding increased by `margin`. */
double hull_volume(const hull *own, double margin);

#endif
