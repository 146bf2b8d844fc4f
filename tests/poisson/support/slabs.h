/* Hands an equation to the library on several ranks, each of which knows all of it. */
#ifndef TESTS_POISSON_SLABS_H
#define TESTS_POISSON_SLABS_H

#include "rig.h"

/* Gives the library this rank's slab alone, and puts the whole of u together. */
answer solve_slab_with(sluice_context *context, sluice_poisson *plan, const equation *problem,
                       const trial *how);
answer solve_slab(sluice_context *context, const equation *problem, const trial *how);

#endif
