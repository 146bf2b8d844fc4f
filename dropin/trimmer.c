#include "trimmer.h"

#include "clock.h"

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <unistd.h>

static const double idle_seconds = 1;
static const double much_smaller = 8;
static const double least_held = 0x1p26; /* less is not worth taking again */

typedef struct {
    pthread_mutex_t mutex;
    sluice_context *holder; /* of memory; NULL once that is given back */
    trimming *give_back;
    double largest_bytes; /* of a call since then */
    double last_end;
    int calls;
    bool is_watching;
} trimmer;

static trimmer state = {.mutex = PTHREAD_MUTEX_INITIALIZER};

static void trim(void) {
    state.give_back(state.holder);
    state.holder = NULL;
    state.largest_bytes = 0;
}

static void *watch(void *unused) {
    pthread_mutex_lock(&state.mutex);
    while (state.holder) {
        double left = idle_seconds - (state.calls > 0 ? 0 : seconds_now() - state.last_end);
        if (left <= 0) {
            trim();
        } else {
            pthread_mutex_unlock(&state.mutex);
            usleep((useconds_t)(1e6 * left) + 1);
            pthread_mutex_lock(&state.mutex);
        }
    }
    state.is_watching = false;
    pthread_mutex_unlock(&state.mutex);
    return unused;
}

/* The thread takes no signals: those are the program's. */
static bool start_watching(void) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    bool started = pthread_create(&thread, NULL, watch, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started)
        pthread_detach(thread);
    return started;
}

void trimmer_begin_call(sluice_context *context, double bytes) {
    pthread_mutex_lock(&state.mutex);
    bool held_much = state.largest_bytes > much_smaller * bytes && state.largest_bytes > least_held;
    if (state.calls++ == 0 && state.holder == context && held_much)
        trim();
    if (bytes > state.largest_bytes)
        state.largest_bytes = bytes;
    pthread_mutex_unlock(&state.mutex);
}

void trimmer_end_call(sluice_context *context, trimming *give_back) {
    pthread_mutex_lock(&state.mutex);
    state.calls--;
    state.last_end = seconds_now();
    if (give_back) {
        state.give_back = give_back;
        state.holder = context;
        state.is_watching = state.is_watching || start_watching();
    }
    pthread_mutex_unlock(&state.mutex);
}

void trimmer_cancel(void) {
    pthread_mutex_lock(&state.mutex);
    state.holder = NULL;
    pthread_mutex_unlock(&state.mutex);
}

void trimmer_reset_in_child(void) {
    state = (trimmer){.mutex = PTHREAD_MUTEX_INITIALIZER};
}
