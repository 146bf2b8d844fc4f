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

/* A view that is followed by a gap may have a radius. */
enum { WALL_INPUT, WALL_DRAG = 3, WALL_HOLD = 6, WALL_GRIP = 9, WALL_RESULT };
enum { WALL_BLURRED = WALL_DRAG, WALL_CHANGE = WALL_INPUT };

typedef struct {
    flow_box box;
    int axis;
    double cost;
    bool is_last;
} wall_spreading;

typedef struct {
    flow_box box;
    double viscous_rate; /* nu / h^2 */
    double link;         /* how firmly two neighbours on the shell even out their slips */
    double drive[GRID_AXES];
    double lead;  /* the steps by which the hold is extrapolated */
    double swing; /* the step's change in the pulse's phase, if WALL_GRIP is the pulse's hold */
} wall_forcing;

typedef struct {
    flow_box box;
    double on_shell, in_fluid[GRID_AXES]; /* the sources of a viscous solve */
    double gain, viscous_rate;
    bool adds; /* to the hold that there is */
} wall_tuning;

#ifndef __CUDACC__
#include <grid/kernel.h>

extern const kernel spread_wall_kernel, blur_wall_kernel, place_faces_kernel, find_drags_kernel,
    size_wall_kernel, set_sources_kernel, set_grip_kernel, start_hold_kernel, answer_slip_kernel,
    hold_fluid_kernel, sum_shear_kernel;
#endif

#endif
