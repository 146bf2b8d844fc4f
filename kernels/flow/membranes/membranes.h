/* The forces on the cells' vertices, and the cells' measures, as tasks.
 *
 * Positions and forces are f64 arrays of the shape (cell, vertex, 3). A call only submits, so the
 * caller's sluice_group_begin() says where the tasks run. */
#ifndef FLOW_MEMBRANES_H
#define FLOW_MEMBRANES_H

#include "../box.h"

#include <sluice/membranes.h>

typedef struct membranes membranes;

/* Checks all of `cells` but whether they overlap, which is for sluice_check_places(). It copies the
 * mesh, and leaves the positions and the external forces to the caller. */
sluice_status membranes_create(sluice_context *context, const sluice_suspension *cells,
                               const flow_box *box, membranes **made);
void membranes_destroy(membranes *own); /* NULL is fine */

/* The most that a task needs on a device, beside its positions and forces, for `count` cells. The
 * mesh need not have been checked. */
int64_t membranes_room(const sluice_mesh *mesh, int64_t count);

typedef struct {
    /* Wound so that (b - a) x (c - a) points outwards, with (z, y, x) taken as the first, second
     * and third components. The array is i32, (triangle, 3), for tasks to read. */
    sluice_mesh mesh;
    sluice_array *triangles;
    sluice_mesh_size size;
    sluice_contact contact; /* with nothing left 0 */
    /* At rest, as forces over lengths. A wave of number k in the surface meets a stress of
     * wave_modulus k^2 along it, or bending_modulus k^4 across it, times its amplitude. Contact
     * that is set to be stiffer than the mesh raises wave_modulus. */
    double wave_modulus;
    double stiffness; /* the largest eigenvalue of the elastic energy's Hessian */
} membrane_facts;

const membrane_facts *membranes_describe(const membranes *own);

/* Writes the forces of elasticity, bending, area and volume, and of the box's walls. */
sluice_status membranes_forces(const membranes *own, sluice_sequence *sequence,
                               sluice_array *positions, sluice_array *forces);

/* Adds the cells' push on each other. */
sluice_status membranes_add_contact(const membranes *own, sluice_sequence *sequence,
                                    sluice_array *positions, sluice_array *forces);

enum { CELL_MEASURE_COUNT = sizeof(sluice_cell_measures) / sizeof(double) };

/* `measures` is f64, (cell, CELL_MEASURE_COUNT), and each row is a sluice_cell_measures. A vertex
 * that is not finite makes its cell's area so. */
sluice_status membranes_measure(const membranes *own, sluice_sequence *sequence,
                                sluice_array *positions, sluice_array *measures);

#endif
