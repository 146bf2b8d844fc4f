#ifndef APPS_DEADLINE_H
#define APPS_DEADLINE_H

#include <semaphore.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

static inline bool is_posted_within(sem_t *semaphore, double seconds) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    int64_t nanoseconds = deadline.tv_nsec + (int64_t)(seconds * 1e9);
    deadline.tv_sec += nanoseconds / 1000000000;
    deadline.tv_nsec = nanoseconds % 1000000000;
    return sem_timedwait(semaphore, &deadline) == 0;
}

#endif
