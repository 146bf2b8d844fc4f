/* The runtime's threads: starting them, binding them, and timed waits. */
#ifndef SLUICE_THREADS_H
#define SLUICE_THREADS_H

#include "cpus.h"

#include <pthread.h>
#include <sluice/status.h>

/* Waits for a signal, but not beyond a time of sluice_seconds(). It may return sooner. */
void wait_until(pthread_cond_t *signal, pthread_mutex_t *mutex, double time);

/* The thread takes no signals: those are the program's. It runs on `allowed`, or if that is NULL
 * wherever the calling thread may. */
sluice_status thread_start(pthread_t *thread, const char *name, const cpu_mask *allowed,
                           void *(*run)(void *), void *argument);

static inline void thread_bind(pthread_t thread, const cpu_mask *cpus) {
    pthread_setaffinity_np(thread, sizeof *cpus, cpus->sets);
}

/* Where the calling thread may run. */
cpu_mask thread_cpus(void);

/* For the calling thread. Nothing changes if it would have no CPU left. */
void thread_avoid(const cpu_mask *cpus);

#endif
