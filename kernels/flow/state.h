/* A flow's arrays, and how they are cut.
 *
 * A step is the two-step backward difference, written for the change from a guess e = 2 u - u_old:
 *
 *     (g - nu0 L) change = F(e) - grad p + force - (e - u) / dt,    g = 3 / (2 dt)
 *
 * F is advection and viscosity, and nu0 is 0 if that is explicit. e + change is then projected. The
 * first step has e = u, which makes it a backward Euler step of 2 dt / 3. */
#ifndef FLOW_STATE_H
#define FLOW_STATE_H

#include "box.h"

#include <crew.h>
#include <grid/stages.h>
#include <sluice/flow.h>
#include <sluice/poisson.h>

typedef struct {
    crew members;
    int64_t slab_count, thickness;
    int64_t *cuts;         /* along Z; all slabs but the last are equally thick */
    int64_t *slab_numbers; /* the cuts of an array with a row for each slab */
    bool streams;
    int64_t solver_room;
} flow_plan;

struct sluice_flow {
    sluice_context *context;
    sluice_sequence *sequence;
    sluice_flow_setup setup; /* with no arrays and no cells */
    flow_box box;
    flow_plan plan;
    sluice_flow_clock clock; /* before the first step, its time step is 3/2 of that step's length */
    double duration;
    const char *limit;
    double first_speed, last_speed; /* when it was made, and when it was last found sound */

    /* Scratch, all f64. A vector has the shape (z, 3 y, x): see box.h. */
    sluice_array *velocity, *guess; /* vectors */
    sluice_array *pressure;
    sluice_array *force;     /* a vector of accelerations, or NULL with no vessel and no cells */
    sluice_array *viscosity; /* kinematic, of each cell; NULL if it is uniform */
    /* Within a step. */
    sluice_array *change[GRID_AXES], *divergence, *potential;
    sluice_array *sums[2]; /* a tally for each slab */

    double implicit_viscosity; /* nu0 */
    struct solvers *solvers;
    struct vessel *vessel;     /* NULL without one */
    struct immersed *immersed; /* likewise */
};

/* Of `components` 1 or 3. */
sluice_status flow_scratch(const sluice_flow *flow, int components, sluice_array **array);

/* A sweep over the plan's slabs. */
void flow_begin_sweep(const sluice_flow *flow, stage_list *list);

/* The devices that a slab's tasks run on, for sluice_group_begin(). */
uint32_t flow_slab_owner(const sluice_flow *flow, int64_t slab);

/* Submits it. */
static inline sluice_status flow_end_sweep(const sluice_flow *flow, const stage_list *list) {
    return sluice_submit_sweep(flow->sequence, &list->sweep);
}

/* The fate of values that a later sweep reads, and of those that none does. */
static inline sluice_fate fate_of_kept(const sluice_flow *flow) {
    return flow->plan.streams ? SLUICE_SPILL : SLUICE_KEEP;
}

static inline sluice_fate fate_of_spent(const sluice_flow *flow) {
    return flow->plan.streams ? SLUICE_DISCARD : SLUICE_KEEP;
}

/* Kinematic. */
static inline double plasma_viscosity(const sluice_flow *flow) {
    return flow->setup.viscosity / flow->setup.density;
}

static inline double cells_in(const flow_box *box) {
    return (double)box->shape[Z] * (double)box->shape[Y] * (double)box->shape[X];
}

static inline bool is_nonzero(const double vector[GRID_AXES]) {
    return vector[Z] != 0 || vector[Y] != 0 || vector[X] != 0;
}

/* g. */
static inline double step_rate(const sluice_flow *flow) {
    return 1.5 / flow->clock.time_step;
}

/* If viscosity is implicit: submits what replaces each component r of flow->change by the solution
 * of (L - g h^2 / nu0) change = r, where L is the Laplacian on a spacing of 1. Faces on a wall of
 * the box are neither read nor written. */
sluice_status flow_solve_viscous(sluice_flow *flow);

#endif
