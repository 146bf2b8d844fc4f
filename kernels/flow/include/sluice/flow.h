/* Incompressible flow in a box of cubic cells, with walls, vessels and deformable cells. It is in
 * f64 and in any consistent units. Everything with three members follows the axes (z, y, x). Link
 * with libsluice_grids. */
#ifndef SLUICE_FLOW_H
#define SLUICE_FLOW_H

#include <sluice/array.h>

#define SLUICE_FLOW_CELL_BYTES 56 /* of state, for each cell of the grid */

/* <sluice/membranes.h> describes it. */
typedef struct sluice_suspension sluice_suspension;

/* Each is of the grid's shape. A component lies on the low face of each cell along its own axis. */
typedef enum {
    SLUICE_VELOCITY_Z,
    SLUICE_VELOCITY_Y,
    SLUICE_VELOCITY_X,
    SLUICE_PRESSURE, /* over the density, less the driving gradient's part */
    /* Only a flow that resumes takes these. The velocity, extrapolated to the next step: */
    SLUICE_GUESS_Z,
    SLUICE_GUESS_Y,
    SLUICE_GUESS_X,
    /* and, if it has a vessel, the acceleration with which that holds the fluid: */
    SLUICE_HOLD_Z,
    SLUICE_HOLD_Y,
    SLUICE_HOLD_X,
    SLUICE_FLOW_FIELD_COUNT
} sluice_flow_field;

typedef enum {
    SLUICE_AT_REST,
    SLUICE_IN_SHEAR,       /* linear between each pair of walls */
    SLUICE_TAYLOR_GREEN,   /* u = sin x cos y cos z, v = -cos x sin y cos z, with a period a side */
    SLUICE_TAYLOR_GREEN_2D /* u = sin x cos z, w = -cos x sin z */
} sluice_flow_start;

typedef enum {
    SLUICE_VISCOSITY_AUTO, /* implicit wherever that gets further in the same time */
    SLUICE_VISCOSITY_EXPLICIT,
    SLUICE_VISCOSITY_IMPLICIT
} sluice_viscosity_scheme;

typedef struct {
    bool present;          /* at both ends of the axis; otherwise it is periodic */
    double velocity[2][3]; /* of the low and the high wall, each within its own plane */
} sluice_walls;

typedef struct {
    int64_t step;
    double time, time_step;
    bool implicit;
} sluice_flow_clock;

/* What is zero or NULL is absent. The library keeps no pointer or array from here. */
typedef struct {
    int64_t shape[3]; /* a flow in two dimensions has one cell along y */
    double spacing;
    double density, viscosity; /* dynamic */
    sluice_walls walls[3];
    /* The fall of pressure with distance that drives the flow is drop + pulse sin(2 pi t / period).
     */
    double drop[3], pulse[3], period;
    /* A vessel, as one of these. Each has the grid's shape and any real type. The mask is 0 in
     * solid cells. The other is the distance of each cell's centre from the wall, positive in the
     * fluid, and places a curved wall to second order. */
    sluice_array *mask, *wall_distance;
    const sluice_suspension *cells;
    sluice_flow_start start;
    /* f64. Velocities replace those of `start`, and lose their divergence unless the flow resumes.
     */
    sluice_array *fields[SLUICE_FLOW_FIELD_COUNT];
    sluice_viscosity_scheme scheme;
    double time_step;          /* 0 has it chosen for stability, and changed as the flow does */
    sluice_flow_clock resumes; /* from this, if its step is positive */
    /* If it resumes under another drive, the new fall of pressure at that time less the old. A
     * vessel's wall slips for some steps unless it is told. */
    double drop_jump[3];
    int64_t expected_steps; /* for "auto", which otherwise guesses them from the duration */
} sluice_flow_setup;

/* One thread uses a flow at a time. Its memory counts against the context's budgets. */
typedef struct sluice_flow sluice_flow;

/* `duration` is the time that it is expected to run for, or 0. It lets "auto" judge whether a card
 * is worth starting, and keeps a chosen step to a small part of it. */
SLUICE_API sluice_status sluice_flow_create(sluice_context *context, const sluice_flow_setup *setup,
                                            double duration, sluice_flow **flow);

/* Before its context. NULL is fine. */
SLUICE_API void sluice_flow_destroy(sluice_flow *flow);

SLUICE_API sluice_flow_clock sluice_flow_now(const sluice_flow *flow);

/* Takes `steps` steps, or fewer to end exactly at the time `until`, which may be INFINITY. How a
 * run is divided into calls by `steps` does not change its result. A flow that goes unstable fails
 * with SLUICE_ERROR_CONVERGENCE, the step and the cause. After any failure it can only be
 * destroyed. */
SLUICE_API sluice_status sluice_flow_advance(sluice_flow *flow, int64_t steps, double until);

/* Means are over the whole box. */
typedef struct {
    double energy;      /* the mean of |u|^2 / 2 */
    double dissipation; /* the mean of nu |grad u|^2, with the plasma's nu */
    double divergence;  /* the largest, times the spacing, over the largest speed */
    double speed;       /* the largest |u| + |v| + |w| */
    double mean_velocity[3];
    double wall_shear_stress; /* the mean over the walls, or over the vessel's if there is one */
    double fluid_share;       /* of the box's volume */
} sluice_flow_measures;

SLUICE_API sluice_status sluice_flow_measure(sluice_flow *flow, sluice_flow_measures *measures);

typedef struct {
    int64_t bytes;       /* of the state: velocity, guess and pressure */
    int64_t slab_planes; /* the thickness of its tiles */
    bool streams;        /* it does not fit on its device */
    const char *limit;   /* what bounds the time step, in a few words */
    double longest_step; /* that this allows now; steps may be shorter, while they grow or before a
                            stop */
} sluice_flow_plan;

SLUICE_API sluice_flow_plan sluice_flow_describe(const sluice_flow *flow);

/* The cells first + step * (k, j, i). With {0} they are all, as a resume needs them. */
typedef struct {
    int64_t first[3];
    int64_t step[3];  /* 0 means 1 */
    bool for_viewing; /* velocities are at the cells' centres, and all is 0 outside a vessel */
} sluice_flow_sample;

/* Fills and flushes the arrays that are not NULL. They are f32 or f64, and have one shape of three
 * axes, which says how many cells are taken. `sample` may be NULL. */
SLUICE_API sluice_status sluice_flow_export(sluice_flow *flow, const sluice_flow_sample *sample,
                                            sluice_array *const fields[SLUICE_FLOW_FIELD_COUNT]);

#endif
