/* Rigid cells start small at random places, grow, and are pushed apart and off the walls until they
 * have room. Their overlaps are relaxed by FIRE (Bitzek and others, 2006). */
#ifndef MEMBRANES_PACKING_H
#define MEMBRANES_PACKING_H

#include "hull.h"
#include "space.h"

typedef struct {
    const space *room;
    const vec3 *points; /* of the mesh, about its centre */
    int64_t point_count;
    double radius;
    hull outline;
    int64_t count;
    double gap; /* that is sought; half of it is enough */
    uint64_t seed, attempt;
    int axis; /* along which the mesh's z axis starts, or ANY_AXIS */
    bool may_turn;
} packing_order;

enum { ANY_AXIS = -1 };

typedef struct {
    vec3 centre;
    matrix3 turn;
} pose;

/* Fills `poses`, and says whether the cells have room in them. */
sluice_status pack_cells(const packing_order *order, pose *poses, bool *has_room);

#endif
