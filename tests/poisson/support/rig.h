/* Hands an equation to the library. */
#ifndef TESTS_POISSON_RIG_H
#define TESTS_POISSON_RIG_H

#include "equation.h"
#include "field.h"
#include "harness.h"

#include <sluice/poisson.h>

typedef struct {
    sluice_type type;
    sluice_poisson_method method;
    layout f, u;
    layout inputs; /* of the coefficient, the mask and the faces' datasets */
    sluice_type mask_type;
    bool through_stores;            /* f and u, in f64 */
    const double *guess;            /* what u holds at first; else a huge number */
    sluice_poisson_options options; /* but for the faces */
    sluice_ranks *ranks;            /* these two are for the plan */
    sluice_portion slab;
} trial;

typedef struct {
    sluice_status status;
    sluice_poisson_outcome outcome;
    double *u; /* the caller frees it; NULL if there was no plan */
} answer;

/* The direct solver in f64 and f32, then multigrid likewise. */
enum { WAYS = 4 };
trial trial_of_way(int way);
bool trial_suits(const trial *how, const equation *problem);

extern const trial direct_f64, multigrid_f64;

/* Everything that the plan was given is spoilt and freed before this returns. */
sluice_status make_plan(sluice_context *context, const equation *problem, const trial *how,
                        sluice_poisson **plan);

/* These also check that f and u's ghost cells stay as they were. */
answer solve_with(sluice_context *context, sluice_poisson *plan, const equation *problem,
                  const trial *how);
answer solve(sluice_context *context, const equation *problem, const trial *how);

#endif
