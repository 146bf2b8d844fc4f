/* The job that mpirun or srun has started this program in. Without a launcher it is this process
 * alone, and MPI is not loaded. program_main() joins it and ends it: a failure that any rank
 * returns ends them all, with one message. */
#ifndef APPS_LAUNCH_H
#define APPS_LAUNCH_H

#include <sluice/ranks.h>

/* NULL on one machine. */
sluice_ranks *launch_ranks(void);

/* For work that cannot spread, which `what` names in a note. Every rank calls it, and it returns
 * only on the first, where launch_ranks() is NULL from then on. */
void launch_keep_to_first_rank(const char *what);

/* For program_main(). */
sluice_status launch_join(void);
void launch_leave(void);

#endif
