#include "interrupt.h"

#include "program.h"

#include <limits.h>
#include <signal.h>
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
static bool on_terminal;

static bool tell(const char *text) {
    return write(STDERR_FILENO, text, strlen(text)) >= 0;
}

/* Async-signal-safe. */
static void stop_if_due(void) {
    int number = pending;
    if (!number)
        return;
    for (int i = 0; i < temporary_count; i++)
        unlink(temporaries[i]);
    if (on_terminal)
        tell("\r\033[K"); /* wipes the progress bar */
    for (size_t i = 0; i < COUNT_OF(caught); i++)
        if (caught[i].number == number)
            tell(caught[i].message);
    tell(advice);
    signal(number, SIG_DFL);
    raise(number);
    _exit(128 + number); /* a container's first process outlives its own signal */
}

static void on_signal(int number) {
    pending = number;
    if (!deferred)
        stop_if_due();
}

void interrupt_catch(void) {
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
