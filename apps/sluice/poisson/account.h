/* What the summary says of a Poisson problem and of its solution. */
#ifndef APPS_POISSON_ACCOUNT_H
#define APPS_POISSON_ACCOUNT_H

#include "inputs.h"

/* The inputs are open. */
void summarise_problem(summary *said, const poisson_arguments *poisson,
                       const poisson_inputs *inputs);

void summarise_outcome(summary *said, const sluice_poisson_outcome *outcome);

#endif
