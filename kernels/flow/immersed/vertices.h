/* What is done to each vertex alone. */
#ifndef IMMERSED_VERTICES_H
#define IMMERSED_VERTICES_H

#include "../membranes/contact_law.h"
#include "shares.h"

/* Adds the push of a vessel's wall and the caller's forces, and notes cells that are more than a
 * spacing beyond any wall. */
ELEMENTAL void push_vertices(const pushing *given, int64_t unit) {
    const flow_box *box = &given->box;
    FOR_ITEMS(vertex, &given->work, unit) {
        double push = 0;
        bool has_escaped = false;
        const double *nearness = given->nearness ? given->nearness + vertex * NEARNESS_COUNT : NULL;
        if (nearness) {
            double slope = sqrt(nearness[Z] * nearness[Z] + nearness[Y] * nearness[Y] +
                                nearness[X] * nearness[X]);
            /* The push fades on a ridge of the distance, where it has no direction. */
            push = contact_force(given->law, nearness[WALL_DISTANCE]) /
                   confined(slope, box->spacing / 2, INFINITY);
            has_escaped = nearness[WALL_DISTANCE] < -box->spacing;
        }
        UNROLLED
        for (int axis = 0; axis < GRID_AXES; axis++) {
            int64_t at = vertex * GRID_AXES + axis;
            double position = given->positions[at];
            given->forces[at] += (nearness ? push * nearness[axis] : 0) +
                                 (given->external ? given->external[at] : 0);
            has_escaped |=
                box->has_walls[axis] && (position < -box->spacing ||
                                         position > (double)(box->shape[axis] + 1) * box->spacing);
        }
        if (has_escaped)
            add_shared(&given->escapes[vertex / given->vertex_count], 1);
    }
}

TEAM_KERNEL(push_vertices, pushing);

/* The backward difference (3 new - 4 now + old) / (2 dt) = velocity, with guess = 2 now - old. */
ELEMENTAL void move_vertices(const moving *given, int64_t unit) {
    FOR_ITEMS(at, &given->work, unit) {
        double position = given->positions[at], move = given->guess[at] - position;
        if (given->velocities) {
            move = (move + 2 * given->time_step * given->velocities[at]) * (1.0 / 3);
            given->positions[at] = position += move;
        }
        given->guess[at] = position + given->reach * move;
    }
}

TEAM_KERNEL(move_vertices, moving);

#endif
