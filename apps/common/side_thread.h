/* A thread whose failure, with its message, reaches the one that joins it. */
#ifndef APPS_SIDE_THREAD_H
#define APPS_SIDE_THREAD_H

#include <pthread.h>
#include <sluice/status.h>
#include <stdbool.h>

typedef sluice_status side_work(void *self);

typedef struct {
    side_work *work;
    void *self;
    pthread_t thread;
    bool started;
    sluice_status status;
    char message[4096];
} side_thread;

/* `side` must stay in place until it is joined. */
sluice_status side_thread_start(side_thread *side, side_work *work, void *self);

/* Returns the first failure, `status` or the thread's, with its message. One that is all zeros, or
 * that did not start, has none. */
sluice_status side_thread_join(sluice_status status, side_thread *side);

#endif
