#include "memory/cache.h"
#include "node/node.h"
#include "runtime.h"
#include "settings.h"
#include "window/window.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <strings.h>

static _Atomic unsigned process_forks;
static pthread_mutex_t restart_mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_once_t fork_watch = PTHREAD_ONCE_INIT;

static void note_fork(void) {
    process_forks++;
    restart_mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

static void watch_forks(void) {
    pthread_atfork(NULL, NULL, note_fork);
}

/* Sets everything before `settings`, and opens the devices. */
static sluice_status start(sluice_context *context, const char *devices) {
    const sluice_settings *settings = &context->settings;
    machine_limits limits = node_limits(settings);
    memset(context, 0, offsetof(sluice_context, settings));
    context->mutex = (pthread_mutex_t)PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
    pthread_mutex_init(&context->lane_changes, NULL);
    pthread_cond_init(&context->scratch.changed, NULL);
    pthread_cond_init(&context->all_steps_over, NULL);
    window_init(context);
    context->created = sluice_seconds();
    context->cores = settings->threads == SLUICE_AUTO ? limits.cores : (int)settings->threads;
    context->allowed_cpus = limits.allowed;
    context->host_memory = limits.memory;
    /* What is free changes from run to run, and a reproducible run's tiles follow the budget. */
    int64_t share = settings->reproducible ? limits.memory / 4 : limits.available_memory / 2;
    context->host_budget = settings->host_memory == SLUICE_AUTO
                               ? most(LEAST_HOST_BUDGET, share)
                               : settings->host_memory / most(1, settings->node_ranks);
    context->is_auto = strcasecmp(devices, "auto") == 0;
    return devices_open_listed(context, context->is_auto ? "cpu" : devices);
}

/* The parent's threads are gone and its state may be half changed, so that is left where it lies.
 */
static void restart_in_child(sluice_context *context) {
    pthread_mutex_lock(&restart_mutex);
    if (context->forks != process_forks) {
        context->settings.trace = NULL;
        if (start(context, context->settings.devices) != SLUICE_OK)
            start(context, "auto");
        context->forks = process_forks;
    }
    pthread_mutex_unlock(&restart_mutex);
}

void context_lock(sluice_context *context) {
    if (context->forks != process_forks)
        restart_in_child(context);
    pthread_mutex_lock(&context->mutex);
}

void context_unlock(sluice_context *context) {
    pthread_mutex_unlock(&context->mutex);
}

static void context_free(sluice_context *context) {
    devices_close(context);
    pthread_cond_destroy(&context->window.has_room);
    pthread_cond_destroy(&context->window.array_is_idle);
    pthread_cond_destroy(&context->scratch.changed);
    pthread_cond_destroy(&context->all_steps_over);
    pthread_mutex_destroy(&context->lane_changes);
    pthread_mutex_destroy(&context->mutex);
    free(context->trace.spans);
    free(context);
}

sluice_status sluice_context_create(const sluice_settings *settings, sluice_context **context) {
    *context = NULL;
    sluice_settings own = settings ? *settings : sluice_settings_default();
    if (!settings)
        SLUICE_TRY(sluice_settings_read_environment(&own));
    SLUICE_TRY(settings_check(&own));
    pthread_once(&fork_watch, watch_forks);

    const char *devices = own.devices ? own.devices : "auto";
    size_t devices_bytes = strlen(devices) + 1;
    size_t trace_bytes = own.trace ? strlen(own.trace) + 1 : 0;
    sluice_context *made = malloc(sizeof *made + devices_bytes + trace_bytes);
    if (!made)
        return out_of_memory();
    own.devices = memcpy(made->texts, devices, devices_bytes);
    if (own.trace)
        own.trace = memcpy(made->texts + devices_bytes, own.trace, trace_bytes);
    own.timeline |= own.trace != NULL;
    made->settings = own;
    atomic_init(&made->forks, process_forks);
    sluice_status status = start(made, own.devices);
    if (status == SLUICE_OK)
        *context = made;
    else
        context_free(made);
    return status;
}

sluice_status sluice_context_destroy(sluice_context *context) {
    if (!context)
        return SLUICE_OK;
    context_lock(context);
    if (context->open_lanes > 0) {
        context_unlock(context);
        return sluice_fail(SLUICE_ERROR_INPUT, "close a context's lanes before destroying it");
    }
    while (context->step_count > 0) /* copies that nothing came to need */
        pthread_cond_wait(&context->all_steps_over, &context->mutex);
    context->stopping = true;
    const char *path = context->settings.trace;
    sluice_status status = path ? trace_write(context, path) : SLUICE_OK;
    context_unlock(context);
    context_free(context);
    return status;
}

const sluice_settings *sluice_context_settings(const sluice_context *context) {
    return &context->settings;
}

void sluice_context_bind_thread(const sluice_context *context) {
    thread_bind(pthread_self(), &context->allowed_cpus);
}

void sluice_context_open_cards(sluice_context *context) {
    context_lock(context);
    devices_start_cards(context);
    devices_open_cards(context);
    context_unlock(context);
}

void sluice_context_trim(sluice_context *context) {
    context_lock(context);
    for (int i = 1; i < context->device_count; i++) {
        cache_drop_workspace(context->devices[i]);
        arena_trim(context->devices[i]);
    }
    context_unlock(context);
}

const char *sluice_context_cpu_reason(sluice_context *context) {
    context_lock(context);
    if (context->is_auto && !context->cards_probed && cuda_check_driver() != SLUICE_OK)
        devices_open_cards(context); /* which finds none, and keeps the reason */
    const char *reason = NULL;
    if (context->is_auto && context->computing_cards == 0)
        reason = context->cards_probed ? context->cpu_reason
                                       : "the work is too small to repay starting a GPU";
    context_unlock(context);
    return reason;
}
