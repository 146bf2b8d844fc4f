#include "engine.h"

#include "library.h"
#include "messages.h"
#include "options.h"
#include "trimmer.h"

#include <execinfo.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t all_have_left = PTHREAD_COND_INITIALIZER;
static sluice_context *shared_context;
static bool owes_trace;
static uint64_t purposes_seen; /* of visits, since a device was last opened */
static int devices_seen;
static bool is_child;
static _Atomic bool is_off, chose_cards;
static _Atomic int visitors;
static _Thread_local bool is_visiting;

/* A visit's purpose. To the last two, the routine is added. */
enum { STARTING, FORECASTING, RUNNING = FORECASTING + SLUICE_GETRS + 1 };

/* What the calling thread had before it entered the runtime. */
typedef struct {
    sluice_context *context;
    fenv_t floating_point; /* NumPy warns of any flag that a call raises, and Fortran may trap */
    int cancel_state;
} visit;

bool engine_is_off(void) {
    return is_off;
}

static bool is_called_from(address_range code, address_range other_code) {
    void *frames[256];
    for (int i = backtrace(frames, sizeof frames / sizeof *frames) - 1; i >= 0; i--)
        if (range_holds(code, frames[i]) || range_holds(other_code, frames[i]))
            return true;
    return false;
}

bool engine_is_the_caller(void) {
    return visitors > 0 && is_called_from(library.code, library.code);
}

bool engine_may_be_entered(void) {
    return !is_called_from(library.code, library.loader_code);
}

/* The runtime restarts the context itself, without the cards if CUDA had been started. */
static void reset_in_child(void) {
    mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    all_have_left = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    visitors = 0;
    owes_trace = false;
    is_child = true;
    is_off = is_off || chose_cards;
    trimmer_reset_in_child();
}

static void watch_forks(void) {
    pthread_atfork(NULL, NULL, reset_in_child);
}

/* Other threads' calls end before CUDA is taken down. Only a trace makes closing worth its time. */
static void close_at_exit(void) {
    is_off = true;
    if (is_visiting) /* exit() from a signal handler */
        return;
    pthread_mutex_lock(&mutex);
    sluice_context *context = shared_context;
    bool writes_trace = owes_trace;
    shared_context = NULL;
    owes_trace = false;
    while (context && visitors > 0)
        pthread_cond_wait(&all_have_left, &mutex);
    trimmer_cancel();
    if (writes_trace && library.sluice_context_destroy(context) != SLUICE_OK)
        say("%s", library.sluice_last_error());
    pthread_mutex_unlock(&mutex);
}

/* Handlers run latest first, and this one must precede those of CUDA and its libraries. The first
 * visit for each purpose may load one of those, or make it register more. */
static void keep_ahead_at_exit(sluice_context *context, int purpose) {
    int devices = library.sluice_device_count(context);
    purposes_seen = devices == devices_seen ? purposes_seen : 0;
    if (context == shared_context && !(purposes_seen >> purpose & 1))
        atexit(close_at_exit);
    purposes_seen |= UINT64_C(1) << purpose;
    devices_seen = devices;
}

static sluice_settings settings_for_context(void) {
    const options *chosen = options_get();
    sluice_settings settings =
        chosen->has_settings && !is_off ? chosen->settings : library.sluice_settings_default();
    if (is_off)
        settings.devices = "cpu";
    if (!chosen->has_math)
        settings.math = SLUICE_MATH_NATIVE;
    if (is_child)
        settings.trace = NULL;
    if (settings.threads == SLUICE_AUTO && chosen->host_threads_are_limited)
        settings.threads = chosen->host_threads;
    return settings;
}

static void create_context(void) {
    sluice_settings settings = settings_for_context();
    sluice_context *made = NULL;
    if (library.sluice_context_create(&settings, &made) == SLUICE_OK) {
        shared_context = made;
        owes_trace = settings.trace != NULL;
        return;
    }
    say("%s%s; calls stay on the host BLAS",
        strcmp(settings.devices, "auto") == 0 ? "" : "SLUICE_DEVICES: ",
        library.sluice_last_error());
    is_off = true;
}

static void enter(visit *guest) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    is_visiting = true;
    library.feholdexcept(&guest->floating_point);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &guest->cancel_state);
    pthread_mutex_lock(&mutex);
    for (int attempt = 0; attempt < 2 && !shared_context; attempt++) /* the second is on the CPU */
        create_context();
    if (!shared_context)
        die("%s", library.sluice_last_error());
    guest->context = shared_context;
    visitors++;
    pthread_mutex_unlock(&mutex);
}

static void leave(const visit *guest, int purpose) {
    pthread_mutex_lock(&mutex);
    keep_ahead_at_exit(guest->context, purpose);
    if (--visitors == 0)
        pthread_cond_broadcast(&all_have_left);
    pthread_mutex_unlock(&mutex);
    pthread_setcancelstate(guest->cancel_state, NULL);
    library.fesetenv(&guest->floating_point);
    is_visiting = false;
}

void engine_start(void) {
    static _Atomic bool is_started;
    if (is_started)
        return;
    visit guest;
    enter(&guest);
    leave(&guest, STARTING);
    is_started = true;
}

double engine_forecast(const sluice_blas_call *call) {
    const uint32_t cpu = 1;
    visit guest;
    enter(&guest);
    library.sluice_context_open_cards(guest.context);
    sluice_blas_forecast forecast = {0};
    if (library.sluice_context_cpu_reason(guest.context)) {
        is_off = true;
    } else {
        chose_cards = true;
        sluice_status status = library.sluice_blas_predict(guest.context, call, &forecast);
        if (status != SLUICE_OK)
            forecast.devices = 0;
        if (status == SLUICE_ERROR_DEVICE && !atomic_exchange(&is_off, true))
            say("%s; calls stay on the host BLAS", library.sluice_last_error());
    }
    leave(&guest, FORECASTING + (int)call->routine);
    return forecast.devices & ~cpu ? forecast.seconds : INFINITY;
}

static void read_counters(sluice_context *context, sluice_counters *counters) {
    for (int i = 0; i < library.sluice_device_count(context); i++)
        counters[i] = library.sluice_device_describe(context, i).counters;
}

static void describe_work(sluice_context *context, const sluice_counters *before, work_done *done) {
    *done = (work_done){0};
    for (int i = 0; i < library.sluice_device_count(context); i++) {
        sluice_device_info device = library.sluice_device_describe(context, i);
        size_t used = strlen(done->devices);
        if (device.counters.tasks > before[i].tasks)
            snprintf(done->devices + used, sizeof done->devices - used, "%s%s", used ? "," : "",
                     device.name);
        done->tasks += device.counters.tasks - before[i].tasks;
        done->flops += device.counters.flops - before[i].flops;
        done->int8_flops += device.counters.int8_flops - before[i].int8_flops;
    }
}

/* Other threads may still be in it, so it is left as it is. */
static void abandon(const sluice_context *context) {
    pthread_mutex_lock(&mutex);
    is_off = true;
    if (shared_context == context) {
        shared_context = NULL;
        owes_trace = false;
    }
    pthread_mutex_unlock(&mutex);
}

sluice_status engine_run(const sluice_blas_call *call, double bytes, work_done *done) {
    sluice_counters before[SLUICE_MAX_DEVICES] = {0};
    visit guest;
    enter(&guest);
    trimmer_begin_call(guest.context, bytes);
    if (done)
        read_counters(guest.context, before);
    sluice_status status = library.sluice_blas_run(guest.context, call);
    if (done)
        describe_work(guest.context, before, done);
    bool has_cards = library.sluice_device_count(guest.context) > 1;
    trimmer_end_call(guest.context, has_cards ? library.sluice_context_trim : NULL);
    if (status != SLUICE_OK && status != SLUICE_ERROR_INPUT && status != SLUICE_ERROR_SINGULAR)
        abandon(guest.context);
    leave(&guest, RUNNING + (int)call->routine);
    return status;
}
