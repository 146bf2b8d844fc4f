/* The fluid's cell kernels: their views and parameters. Both gcc and nvcc compile this. */
#ifndef FLUID_KERNELS_H
#define FLUID_KERNELS_H

#include "../box.h"

#include <sluice/flow.h>

/* A view that is followed by a gap has a radius of 1. */
enum { OF_GUESS, OF_PRESSURE = 3, OF_VISCOSITY = 6, OF_VELOCITY = 9, OF_FORCE, TO_CHANGE };

typedef struct {
    flow_box box;
    double wall_velocity[GRID_AXES][2][GRID_AXES];
    double viscosity, drive[GRID_AXES];
    double per_spacing, per_time_step;
    double guess_factor, rate_factor; /* in what is written */
} prediction;

/* The components of the change are views of their own, and Z's has the radius. */
enum { CHANGE_Z, CHANGE_Y = 3, CHANGE_X, ADDED_GUESS, DIVERGENCE = 8 };
enum { POTENTIAL = DIVERGENCE + 1, PRESSURE = 12 };
enum { VELOCITY = CHANGE_Z + 1, NEXT_GUESS = ADDED_GUESS };

typedef struct {
    flow_box box;
    double reach;                               /* of the guess, in steps as long as the last */
    double potential_factor, divergence_factor; /* in the pressure's change */
    bool replaces_pressure;
} projection;

typedef struct {
    flow_box box;
    double wall_velocity[GRID_AXES][2][GRID_AXES];
    sluice_flow_start pattern;
} fluid_box;

enum { SAMPLED, SAMPLED_ABOVE, SAMPLED_DISTANCE, SAMPLE };

typedef struct {
    flow_box box;
    int64_t first[GRID_AXES], step[GRID_AXES]; /* `first` is within the tile */
    int centred_along;                         /* an axis, or -1 */
    bool single;                               /* of the sample */
} sampling;

typedef struct {
    sluice_type type;
    double magnitude;
} taking;

#ifndef __CUDACC__
#include <grid/kernel.h>

extern const kernel predict_freely_kernel, predict_kernel, predict_forced_kernel,
    predict_varying_kernel;
extern const kernel diverge_kernel, diverge_with_guess_kernel;
extern const kernel project_kernel, project_with_guess_kernel, reach_anew_kernel;
extern const kernel start_kernel, survey_kernel, means_kernel, sample_kernel, take_kernel;
#endif

#endif
