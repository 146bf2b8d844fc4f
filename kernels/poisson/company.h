/* The ranks of a plan. Those that hold planes do the work, and the others wait for its outcome. */
#ifndef POISSON_COMPANY_H
#define POISSON_COMPANY_H

#include "geometry.h"

#include <meetings.h>

typedef struct {
    sluice_ranks *all;
    meetings holders; /* of one solve, and among `all` itself if no slab is empty */
    int first_holder;
} company;

/* Collective. Checks that the ranks pose one problem, and cuts `grid` down to this rank's slab.
 * Close it whatever the result. */
sluice_status company_open(const sluice_poisson_problem *problem, geometry *grid, company *made);
void company_close(company *own);

/* Over the holders, at a meeting. */
sluice_status company_add_up(company *own, tally *sums);

/* A solve's last meeting, which gives all ranks one status and one outcome. */
sluice_status company_finish(company *own, sluice_status status, sluice_poisson_outcome *outcome);

#endif
