/* The ranks of a plan. Those that hold planes do the work, and the others wait for its outcome.
 *
 * A holder that fails simply returns, and company_finish() is then its side of the meeting that the
 * others come to next. So nothing passes between holders but straight after a meeting. */
#ifndef POISSON_COMPANY_H
#define POISSON_COMPANY_H

#include "geometry.h"

typedef struct {
    sluice_ranks *all;
    sluice_ranks *holders; /* `all` itself if no slab is empty */
    int first_holder;
    bool knows_of_failure; /* in this solve; then all of the holders do */
} company;

/* Collective. Checks that the ranks pose one problem, and cuts `grid` down to this rank's slab.
 * Close it whatever the result. */
sluice_status company_open(const sluice_poisson_problem *problem, geometry *grid, company *made);
void company_close(company *own);

/* Waits for the other holders, and adds up their `sums` unless that is NULL. */
sluice_status company_meet(company *own, tally *sums);

/* Ends a solve, with one status and one outcome for all ranks. */
sluice_status company_finish(company *own, sluice_status status, sluice_poisson_outcome *outcome);

#endif
