/* A thread on each rank that ends a job whatever its work is doing. The ranks tell the first how
 * they fare, and it gives the verdict: all are done, or who has failed and will say why. */
#ifndef APPS_WATCH_H
#define APPS_WATCH_H

#include <string.h>
#include <unistd.h>
#include <world.h>

enum { MAX_FAILURE_TEXT = 16384, SIGNALLED = 128 /* plus the signal, as an exit status */ };

/* Writes `text` to standard error as it is, on any rank. Async-signal-safe. */
static inline bool tell_at_once(const char *text) {
    return write(STDERR_FILENO, text, strlen(text)) >= 0;
}

/* It takes over both, which nothing else may use. `all_jobs` is NULL unless there are others. It
 * calls `release_others` before it waits for them, since a failed job's work may be stuck. */
sluice_status watch_start(const world_calls *mpi, sluice_ranks *job, sluice_ranks *all_jobs,
                          void (*release_others)(void));

/* Ends the job with that exit status. `text` is whole lines for standard error. Only the first
 * failure counts. Returns false, and does nothing, if there is no watch. Async-signal-safe. */
bool watch_fail(int exit_status, const char *text);

/* Whether this rank has failed, or has heard that another has. */
bool watch_has_failure(void);

/* `tidy` is called on the watching thread before a failed job ends. */
void watch_tidy_with(void (*tidy)(void));

typedef struct {
    double done; /* in any measure */
    int64_t bytes_read;
} advance;

/* Passes on this rank's. The first gets it back with the others' latest added. */
advance watch_add_up(advance own);

/* Waits for every job's end, and returns this one's exit status. If any rank is still at work by
 * then, MPI cannot be left in order, and the program ends here. */
int watch_finish(void);

#endif
