/* A mesh that has been checked, wound outwards, and given each vertex's neighbours. */
#ifndef MEMBRANES_SURFACE_H
#define MEMBRANES_SURFACE_H

#include "vectors.h"

#include <sluice/membranes.h>

#define REFUSE(...) (sluice_fail(SLUICE_ERROR_INPUT, __VA_ARGS__), SLUICE_ERROR_INPUT)

/* Contact counts vertices and four times as many slots in 32 bits. */
enum { MOST_MESH_VERTICES = 1 << 20, MOST_VERTICES = 1 << 28 };

typedef struct {
    sluice_mesh mesh; /* its own copy */
    vec3 *points;
    sluice_mesh_size size;
    matrix3 axes; /* the principal ones, as rows */
    /* The neighbours of v are rings[starts[v]] up to rings[starts[v + 1]]. With v, each and the
     * next make a triangle, and so do the last and the first. */
    int32_t *starts, *rings;
} surface;

/* Free it even if this fails. */
sluice_status surface_create(const sluice_mesh *mesh, surface *made);
void surface_free(surface *own);

/* Checks the count and the arrays of (cell, vertex, 3), once the mesh has been checked. */
sluice_status check_vertex_values(const sluice_suspension *cells);

#endif
