#include "solvers.h"

#include <array_parts.h>
#include <out_of_memory.h>
#include <poisson/within.h>
#include <stdio.h>
#include <stdlib.h>

struct solvers {
    sluice_poisson *pressure, *viscous[GRID_AXES];
    sluice_array *free_faces[GRID_AXES]; /* views of the change */
};

static sluice_status plan_for(const sluice_flow *flow, const int64_t *shape, const char *at_walls,
                              double shift, sluice_poisson **plan) {
    const bool *walls = flow->box.has_walls;
    char boundaries[sizeof "pp,pp,pp"];
    snprintf(boundaries, sizeof boundaries, "%.2s,%.2s,%.2s", walls[Z] ? at_walls : "pp",
             walls[Y] ? at_walls : "pp", walls[X] ? at_walls : "pp");
    return sluice_poisson_create(
        flow->context,
        &(sluice_poisson_problem){.grid = {SLUICE_F64, GRID_AXES, {shape[Z], shape[Y], shape[X]}},
                                  .boundaries = boundaries,
                                  .shift = shift},
        plan);
}

sluice_status solvers_create(sluice_flow *flow) {
    solvers *made = flow->solvers = calloc(1, sizeof *made);
    if (!made)
        return out_of_memory();
    for (int c = 0; c < GRID_AXES; c++) {
        sluice_box faces = all_of(flow->change[c], SLUICE_READ).box;
        faces.lo[c] = flow->box.has_walls[c];
        SLUICE_TRY(sluice_array_view(flow->change[c], &faces, NULL, &made->free_faces[c]));
    }
    return plan_for(flow, flow->box.shape, "nn", 0, &made->pressure);
}

static void drop_viscous(solvers *own) {
    for (int c = 0; c < GRID_AXES; c++) {
        sluice_poisson_destroy(own->viscous[c]);
        own->viscous[c] = NULL;
    }
}

void solvers_destroy(solvers *own) {
    if (!own)
        return;
    drop_viscous(own);
    for (int c = 0; c < GRID_AXES; c++)
        sluice_array_destroy(own->free_faces[c]);
    sluice_poisson_destroy(own->pressure);
    free(own);
}

/* The others' planes are no larger. */
int64_t solvers_least_room(const sluice_flow *flow, int device) {
    return poisson_least_room(flow->solvers->pressure, device);
}

/* A component across a wall is held half a cell nearer than it should be. That slows only the
 * change next to the wall, which is of second order there, and leaves a steady flow as it is. */
sluice_status solvers_retime(sluice_flow *flow) {
    solvers *own = flow->solvers;
    drop_viscous(own);
    double shift =
        step_rate(flow) * flow->box.spacing * flow->box.spacing / flow->implicit_viscosity;
    for (int c = 0; c < GRID_AXES && flow->clock.implicit; c++)
        SLUICE_TRY(plan_for(flow, sluice_array_extent(own->free_faces[c])->shape, "dd", shift,
                            &own->viscous[c]));
    return SLUICE_OK;
}

static sluice_status submit(const sluice_flow *flow, const sluice_poisson *plan, sluice_array *f,
                            sluice_array *u) {
    poisson_host host = {flow->sequence, flow->plan.members, flow->plan.streams};
    host.members.info.tile_room = flow->plan.solver_room;
    return poisson_submit(plan, &host, f, u);
}

sluice_status flow_solve_viscous(sluice_flow *flow) {
    const solvers *own = flow->solvers;
    for (int c = 0; c < GRID_AXES && flow->clock.implicit; c++)
        SLUICE_TRY(submit(flow, own->viscous[c], own->free_faces[c], own->free_faces[c]));
    return SLUICE_OK;
}

sluice_status solve_potential(sluice_flow *flow) {
    return submit(flow, flow->solvers->pressure, flow->divergence, flow->potential);
}
