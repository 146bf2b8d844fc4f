#include "executor.h"

#include <omp.h>
#include <pthread.h>
#include <sizes.h>

enum { CELLS_FOR_A_TEAM = 100000 };

/* A forked child would wait for ever for the threads of its parent's team. */
static void dismiss_team(void) {
    omp_pause_resource_all(omp_pause_soft);
}

static void prepare_for_forks(void) {
    pthread_atfork(dismiss_team, NULL, NULL);
}

int host_team(int threads, int64_t cells) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_for_forks);
    /* All or one: OpenMP ends the threads that a smaller team leaves out. */
    return cells < CELLS_FOR_A_TEAM ? 1 : (int)least(threads, MOST_THREADS);
}
