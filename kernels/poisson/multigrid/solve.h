#ifndef POISSON_MULTIGRID_H
#define POISSON_MULTIGRID_H

#include "slabs.h"

sluice_status multigrid_solve(multigrid *plan, const poisson_run *run);

#endif
