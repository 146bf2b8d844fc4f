/* The peak of this process's resident memory over a stretch of time. It is sampled, because not
 * every kernel or sandbox lets a process restart its own high-water mark. */
#ifndef BENCH_RESIDENT_H
#define BENCH_RESIDENT_H

#include <pthread.h>
#include <sluice/status.h>
#include <stdatomic.h>
#include <sys/types.h>

typedef struct {
    pthread_t thread;
    atomic_bool stopping;
    double peak;
} resident_watch;

/* NaN if the system does not say. */
double resident_bytes(pid_t process);

sluice_status resident_watch_start(resident_watch *watch);

/* Returns the peak in bytes. */
double resident_watch_stop(resident_watch *watch);

#endif
