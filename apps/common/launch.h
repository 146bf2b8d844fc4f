/* The job that mpirun or srun has started this program in: the ranks that were given the same
 * command. Without a launcher it is this process alone, and MPI is not loaded. program_main() joins
 * it and ends it: a failure that any rank returns ends them all, with one message. Only the first
 * rank has a standard output. */
#ifndef APPS_LAUNCH_H
#define APPS_LAUNCH_H

#include <sluice/context.h>
#include <sluice/ranks.h>

/* NULL on one machine. */
sluice_ranks *launch_ranks(void);

/* For work that cannot spread, which `what` names in a note. Every rank calls it, and it returns
 * only on the first, where launch_ranks() is NULL from then on. */
void launch_keep_to_first_rank(const char *what);

/* Gives `settings` this rank's share of its node, or all of it if the others have stood down. */
void launch_share_node(sluice_settings *settings);

enum { MAX_CLAIMS = 4 };

/* Once, on every rank, before any work: refuses files that another job of the same launcher will
 * write too. Any of them may be NULL. */
sluice_status launch_claim(const char *const paths[MAX_CLAIMS]);

/* If there are other tasks that this one has not joined: why, and the cure. Otherwise NULL. */
const char *launch_why_alone(void);

/* For program_main(). The second returns the job's exit status. */
sluice_status launch_join(int argc, char **argv);
int launch_leave(int exit_status);

#endif
