#include "threads.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <sluice/monitor.h>
#include <string.h>
#include <time.h>

double sluice_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void wait_until(pthread_cond_t *signal, pthread_mutex_t *mutex, double time) {
    const double far_future = 2e9;
    time = fmax(0, fmin(time, far_future));
    struct timespec deadline = {(time_t)time, (long)(1e9 * (time - floor(time)))};
    pthread_cond_clockwait(signal, mutex, CLOCK_MONOTONIC, &deadline);
}

sluice_status thread_start(pthread_t *thread, const char *name, const cpu_mask *allowed,
                           void *(*run)(void *), void *argument) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (allowed)
        pthread_attr_setaffinity_np(&attributes, sizeof *allowed, allowed->sets);
    int error = pthread_create(thread, &attributes, run, argument);
    if (error == EINVAL) /* the cgroup has since taken all of those cores away */
        error = pthread_create(thread, NULL, run, argument);
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (error)
        return sluice_fail(SLUICE_ERROR_MEMORY, "cannot start a thread: %s", strerror(error));
    pthread_setname_np(*thread, name);
    return SLUICE_OK;
}

cpu_mask thread_cpus(void) {
    cpu_mask allowed = {0};
    sched_getaffinity(0, sizeof allowed, allowed.sets);
    return allowed;
}

void thread_avoid(const cpu_mask *cpus) {
    cpu_mask allowed = thread_cpus();
    allowed = cpus_without(&allowed, cpus);
    thread_bind(pthread_self(), &allowed);
}
