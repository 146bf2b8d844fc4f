#include "options.h"

#include "library.h"
#include "messages.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static options chosen;

static const char *value_of(const char *variable) {
    const char *text = getenv(variable);
    return text && *text ? text : NULL;
}

static bool has_any_setting(void) {
    static const char prefix[] = "SLUICE_";
    for (char **entry = environ; entry && *entry; entry++)
        if (strncmp(*entry, prefix, strlen(prefix)) == 0)
            return true;
    return false;
}

static void read_thread_limit(void) {
    static const char *const variables[] = {"OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS",
                                            "BLIS_NUM_THREADS", "OMP_NUM_THREADS"};
    cpu_set_t allowed;
    chosen.host_threads =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_SETSIZE;
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        const char *text = value_of(variables[i]);
        long limit = text ? strtol(text, NULL, 10) : 0;
        if (limit <= 0)
            continue;
        chosen.host_threads_are_limited = limit < chosen.host_threads;
        if (chosen.host_threads_are_limited)
            chosen.host_threads = (int)limit;
        return;
    }
}

/* It takes the same words as the runtime's switch. */
static void read_log_switch(void) {
    const char *text = value_of("SLUICE_LOG");
    sluice_settings parsed = {0};
    if (text && library.sluice_settings_set(&parsed, "reproducible", text) != SLUICE_OK)
        say("SLUICE_LOG is '%s': give 1 or 0", text);
    chosen.logs = parsed.reproducible;
}

static send_policy read_settings(void) {
    if (!library_load())
        return SEND_NONE;
    read_log_switch();
    sluice_settings *settings = &chosen.settings;
    *settings = library.sluice_settings_default();
    if (library.sluice_settings_read_environment(settings) != SLUICE_OK) {
        say("%s; calls stay on the host BLAS", library.sluice_last_error());
        return SEND_NONE;
    }
    /* The program may change its environment before the context is made. */
    settings->devices = strdup(settings->devices);
    settings->trace = settings->trace ? strdup(settings->trace) : NULL;
    chosen.has_settings = true;
    chosen.has_math = value_of("SLUICE_MATH") != NULL;
    if (value_of("SLUICE_DEVICES") || value_of("SLUICE_TILE"))
        return SEND_ALL;
    return settings->reproducible || settings->verify ? SEND_LARGE : SEND_FASTER;
}

static void read_environment(void) {
    read_thread_limit();
    chosen.sends = has_any_setting() ? read_settings() : SEND_FASTER;
}

const options *options_get(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_environment);
    return &chosen;
}
