/* What membranes_create() makes, and the work that its tasks do. */
#ifndef MEMBRANES_MODEL_H
#define MEMBRANES_MODEL_H

#include "membranes.h"
#include "parameters.h"
#include "surface.h"

struct membranes {
    surface rest;
    membrane_facts facts;
    material stuff;
    box_sides box;
    void *table_memory; /* the corners, the starts and the rings */
    sluice_array *tables;
};

static inline int64_t table_bytes(const sluice_mesh *mesh) {
    return 3 * mesh->triangle_count * (int64_t)(sizeof(rest_corner) + sizeof(int32_t)) +
           (mesh->vertex_count + 1) * (int64_t)sizeof(int32_t);
}

static inline mesh_tables tables_at(const void *memory, const sluice_mesh *mesh) {
    const rest_corner *corners = memory;
    const int32_t *starts = (const int32_t *)(corners + 3 * mesh->triangle_count);
    return (mesh_tables){mesh->vertex_count, starts, starts + mesh->vertex_count + 1, corners};
}

int64_t force_workspace(int64_t vertex_count, int64_t cell_count);

/* `given` has its mesh, material, box, positions and forces. */
sluice_status find_forces(executor where, force_parameters given, int64_t cell_count);

#endif
