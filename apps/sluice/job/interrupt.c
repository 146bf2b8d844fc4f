#include "interrupt.h"

#include "program.h"
#include "watch.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <sluice/datasets.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

static const struct {
    int number;
    const char *message;
} caught[] = {{SIGINT, "sluice: stopped by SIGINT; no unfinished file is left\n"},
              {SIGTERM, "sluice: stopped by SIGTERM; no unfinished file is left\n"},
              {SIGHUP, "sluice: stopped by SIGHUP; no unfinished file is left\n"}};

enum { MAX_TEMPORARIES = 8 };

static char temporaries[MAX_TEMPORARIES][PATH_MAX];
static atomic_int temporary_count;
static char advice[2 * PATH_MAX];

/* A signal mask would not do: the BLAS starts threads before main(), which would take it. */
static atomic_bool deferred;
static atomic_int pending;
static atomic_bool is_given_up;
static bool on_terminal;

static void remove_temporaries(void) {
    for (int i = 0; i < temporary_count; i++)
        sluice_remove_temporary(temporaries[i]);
}

/* Async-signal-safe. Among ranks it returns, and the watch ends the program. */
static void stop_if_due(void) {
    int number = pending;
    if (!number)
        return;
    remove_temporaries();
    char text[sizeof advice + 128] = "";
    for (size_t i = 0; i < COUNT_OF(caught); i++)
        if (caught[i].number == number)
            stpcpy(stpcpy(text, caught[i].message), advice);
    if (watch_fail(SIGNALLED + number, text))
        return;
    if (on_terminal)
        tell_at_once("\r\033[K"); /* wipes the progress bar */
    tell_at_once(text);
    signal(number, SIG_DFL);
    raise(number);
    _exit(SIGNALLED + number); /* a container's first process outlives its own signal */
}

/* The work goes on meanwhile. It may be creating a file, together with a rank that is dead. */
static void give_up_files(void) {
    enum { NAP_MICROSECONDS = 1000, MOST_NAPS = 2000 };
    is_given_up = true;
    for (int naps = 0; deferred && naps < MOST_NAPS; naps++)
        usleep(NAP_MICROSECONDS);
    remove_temporaries();
}

static void on_signal(int number) {
    int interrupted_error = errno;
    pending = number;
    if (!deferred)
        stop_if_due();
    errno = interrupted_error;
}

void interrupt_catch(void) {
    watch_tidy_with(give_up_files);
    on_terminal = isatty(STDERR_FILENO);
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART | SA_NODEFER};
    for (size_t i = 0; i < COUNT_OF(caught); i++) {
        struct sigaction before;
        if (sigaction(caught[i].number, NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(caught[i].number, &action, NULL);
    }
}

void interrupt_defer(void) {
    deferred = true;
    stop_if_due(); /* another thread may be in the handler already */
    while (is_given_up) {
        deferred = false;
        pause();
    }
}

void interrupt_advise(const char *line) {
    snprintf(advice, sizeof advice, "sluice: %s\n", line);
}

void interrupt_resume(const char *temporary) {
    int slot = 0; /* the first whose file has been committed or abandoned, if any */
    while (slot < temporary_count && access(temporaries[slot], F_OK) == 0)
        slot++;
    if (temporary && slot < MAX_TEMPORARIES) {
        snprintf(temporaries[slot], PATH_MAX, "%s", temporary);
        temporary_count += slot == temporary_count;
    }
    deferred = false;
    stop_if_due();
}
