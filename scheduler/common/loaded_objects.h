/* dl_iterate_phdr for a process that may fork. It is not installed. */
#ifndef SLUICE_LOADED_OBJECTS_H
#define SLUICE_LOADED_OBJECTS_H

#include <link.h>
#include <pthread.h>

/* Held across a fork, since a child would inherit glibc's own lock from a walk in progress. */
static pthread_mutex_t walk_mutex = PTHREAD_MUTEX_INITIALIZER;

static inline void begin_walk(void) {
    pthread_mutex_lock(&walk_mutex);
}

static inline void end_walk(void) {
    pthread_mutex_unlock(&walk_mutex);
}

static inline void keep_forks_out_of_walks(void) {
    pthread_atfork(begin_walk, end_walk, end_walk);
}

static inline int walk_loaded_objects(int (*visit)(struct dl_phdr_info *, size_t, void *),
                                      void *argument) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, keep_forks_out_of_walks);
    begin_walk();
    int result = dl_iterate_phdr(visit, argument);
    end_walk();
    return result;
}

#endif
