/* Flows with cells, in micrometres, milliseconds and piconewtons. */
#ifndef TESTS_IMMERSED_SCENES_H
#define TESTS_IMMERSED_SCENES_H

#include "../flow/rig.h"

#include <sluice/flow_cells.h>

enum { MOST_CELLS = 2, MOST_NUMBERS = MOST_CELLS * 2562 * AXES };

#define PLASMA .density = 1e-3, .viscosity = 1.2
#define RED_RADIUS 3.91
#define RED_MEMBRANE                                                                               \
    { SLUICE_SKALAK, 5, 250, 0.2, true, true }

typedef struct {
    scenario fluid;
    sluice_suspension cells; /* the mesh and the positions are made from what follows */
    int64_t vertex_count;
    double sphere_radius; /* 0 makes red cells */
    double centres[MOST_CELLS][AXES];
    double shear_rate; /* of x along z, between walls */
    double pull;       /* on each end along x */
    double pulled_share;
} scene;

typedef struct {
    snapshot fluid;
    int64_t numbers;
    double positions[MOST_NUMBERS], guess[MOST_NUMBERS];
    sluice_cell_measures cells[MOST_CELLS];
    double area_drift, volume_drift; /* the largest along the way, of any cell */
} outcome;

/* `resumed` may be NULL. */
sluice_status open_scene(sluice_context *context, const scene *plot, const outcome *resumed,
                         sluice_flow **flow);

/* It ends the context. */
outcome *run_scene(sluice_context *context, const scene *plot, const outcome *resumed,
                   int64_t steps, double until);
void outcome_free(outcome *end);

#endif
