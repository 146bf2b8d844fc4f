/* The direct solver: transforms along the two fast axes, and elimination along Z. */
#ifndef POISSON_DIRECT_H
#define POISSON_DIRECT_H

#include "../run.h"

typedef struct direct direct;

/* Destroy it whatever the result; NULL is fine. */
sluice_status direct_create(const geometry *grid, int holder_count, direct **plan);
void direct_destroy(direct *plan);

int64_t direct_least_room(const direct *plan, const poisson_run *run, int device);
sluice_status direct_choose_crew(const direct *plan, poisson_run *run);
sluice_status direct_solve(const direct *plan, const poisson_run *run);

/* For a run with a host: judges nothing, and waits for nothing. */
sluice_status direct_submit(const direct *plan, const poisson_run *run);

#endif
