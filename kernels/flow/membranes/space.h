/* The room that cells may take, on the host: the box, and the vessel within it. */
#ifndef MEMBRANES_SPACE_H
#define MEMBRANES_SPACE_H

#include "../box.h"
#include "parameters.h"

static inline box_sides sides_of(const flow_box *box) {
    box_sides sides;
    for (int d = 0; d < 3; d++) {
        sides.lengths[d] = (double)box->shape[d] * box->spacing;
        sides.has_walls[d] = box->has_walls[d];
    }
    return sides;
}

static inline int64_t wrapped(int64_t index, int64_t count) {
    return index >= 0 && index < count ? index : (index % count + count) % count;
}

/* A vessel's distance is kept in a byte for each cell of the grid, so it reaches only this many. */
enum { DISTANCE_REACH = 8, DISTANCE_PARTS = 128 / DISTANCE_REACH };

typedef struct {
    flow_box grid;
    box_sides box;
    int8_t *distances; /* NULL without a vessel */
    double fluid_volume;
} space;

/* Refuses a box that is far too small for cells of this radius. Free it even if this fails. */
sluice_status space_create(const sluice_flow_setup *setup, double radius, space *made);
void space_free(space *own);

/* From the nearest wall, and positive in the fluid; INFINITY if there is none. `inward` is the
 * direction in which it grows, or 0. */
double wall_distance_at(const space *own, vec3 point, vec3 *inward);

/* The second is moved by `shift` across periodic sides. It may be an image of the first. */
typedef struct {
    int64_t first, second;
    vec3 shift;
} near_pair;

typedef sluice_status pair_visitor(void *user, near_pair pair);

/* Visits once each pair of points that are less than `reach` apart, until a visit fails. */
sluice_status visit_near_pairs(const box_sides *box, const vec3 *points, int64_t count,
                               double reach, pair_visitor *visit, void *user);

#endif
