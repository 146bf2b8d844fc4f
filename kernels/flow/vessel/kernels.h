/* The vessel's cell kernels, their views and their parameters. Both gcc and nvcc compile this. */
#ifndef FLOW_VESSEL_KERNELS_H
#define FLOW_VESSEL_KERNELS_H

#include "../box.h"

/* A face's entry in the vector of drags. In the fluid it is the sum of 1 / theta - 1 over its
 * solid neighbours, where the wall is theta of the way to each. Any other face is one of these. */
enum {
    HELD_FACE = -1, /* solid, and in the stencil of the fluid */
    FREE_FACE = -2  /* deeper in the solid, or a wall of the box */
};

/* The first two may have a radius. */
enum { WALL_INPUT = 0, WALL_DRAG = 3, WALL_HOLD = 6, WALL_GRIP, WALL_RESULT, WALL_CHANGE };

typedef struct {
    sluice_type type;
    double magnitude; /* that a mask's cells get, with their sign; 0 copies a distance */
} wall_reading;

typedef struct {
    flow_box box;
    int axis;
    double cost;
    bool is_last;
} wall_spreading;

typedef struct {
    flow_box box;
    double viscous_rate; /* nu / h^2 */
    double drive[GRID_AXES];
} wall_forcing;

typedef struct {
    flow_box box;
    double source; /* on the faces that the wall acts on */
    double gain;
} wall_tuning;

#ifndef __CUDACC__
#include <grid/kernel.h>

extern const kernel read_wall_kernel, spread_wall_kernel, place_faces_kernel, find_drags_kernel,
    size_wall_kernel, mark_shell_kernel, set_grip_kernel, hold_fluid_kernel, sum_shear_kernel;
#endif

#endif
