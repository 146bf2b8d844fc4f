/* The Poisson plans of a flow: the pressure's, and one for each component's viscosity. */
#ifndef FLUID_SOLVERS_H
#define FLUID_SOLVERS_H

#include "../state.h"

typedef struct solvers solvers;

sluice_status solvers_create(sluice_flow *flow);
void solvers_destroy(solvers *own); /* NULL is fine */

int64_t solvers_least_room(const sluice_flow *flow, int device);

/* Whenever the time step or the scheme has been set. */
sluice_status solvers_retime(sluice_flow *flow);

/* Submits L potential = divergence. */
sluice_status solve_potential(sluice_flow *flow);

#endif
