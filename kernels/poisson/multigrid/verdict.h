/* When the iteration stops. Every residual is the true one. */
#ifndef POISSON_VERDICT_H
#define POISSON_VERDICT_H

#include "slabs.h"

typedef struct {
    double best;
    int64_t cycles_since;
} progress;

typedef enum { GOES_ON, IS_SOLVED, OUT_OF_CYCLES, BELOW_ROUNDING } verdict;

typedef struct {
    double reference; /* NaN until the first residual; 0 if the solution is */
    residual_sums latest;
    progress of_residual, of_change;
} judge;

judge judge_begin(void);

/* Reads the residual that the latest sweep added up into the run's outcome. */
sluice_status judge_read(judge *own, const multigrid_run *within);

/* Then reports it. After the first cycle, that sweep has also added up the change to u. */
sluice_status judge_cycle(judge *own, const multigrid_run *within, verdict *found);

/* Or, once u has been centred and rounded, says whether it still meets the tolerance. */
bool judge_result(const multigrid_run *within);

/* SLUICE_ERROR_CONVERGENCE with its message, unless it is solved. */
sluice_status verdict_status(const poisson_run *run, verdict found);

#endif
