#include "progress.h"

#include "deadline.h"
#include "launch.h"
#include "program.h"
#include "watch.h"

#include <math.h>
#include <out_of_memory.h>
#include <pthread.h>
#include <semaphore.h>
#include <sluice/monitor.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, USUAL_COLUMNS = 80, MAX_LINE = 512 };

/* Seconds. The pause between lines doubles, so that a day's log stays short. */
static const double first_bar = 1, bar_pause = 0.2, first_line = 5, longest_line_pause = 300;
static const double pause_between_ranks = 0.5;

struct progress {
    sluice_context *context;
    progress_measure measure;
    double start;
    _Atomic double goal, told;
    sem_t stop;
    pthread_t thread;
};

short_text progress_rate(progress_measure measure, double per_second) {
    static const char *const units[] = {[PROGRESS_FLOPS] = "FLOP",
                                        [PROGRESS_BYTES_WRITTEN] = "B",
                                        [PROGRESS_STREAMLINES] = "streamline",
                                        [PROGRESS_VALUES] = "value",
                                        [PROGRESS_PATCHES] = "patch",
                                        [PROGRESS_CELL_STEPS] = "cell-step",
                                        [PROGRESS_FRAMES] = "frame"};
    return format_rate(per_second, units[measure]);
}

double extent_bytes(const sluice_extent *extent) {
    double bytes = (double)sluice_type_size(extent->type);
    for (int d = 0; d < extent->rank; d++)
        bytes *= (double)extent->shape[d];
    return bytes;
}

static advance whole_advance(const progress *shown) {
    sluice_totals totals = sluice_context_totals(shown->context);
    double done = shown->measure >= PROGRESS_PATCHES         ? shown->told
                  : shown->measure == PROGRESS_BYTES_WRITTEN ? (double)totals.bytes_written
                                                             : totals.flops;
    return watch_add_up((advance){done, totals.bytes_read});
}

/* Returns the share that is done, and puts it in words. */
static double describe(const progress *shown, char *words, size_t size) {
    advance so_far = whole_advance(shown);
    double done = fmin(so_far.done, shown->goal);
    if (shown->goal == 0) {
        snprintf(words, size, "working for %s",
                 format_duration(floor(sluice_seconds() - shown->start)).text);
        return 0;
    }
    if (done <= 0) {
        snprintf(words, size, "0%%, %s read", format_bytes(so_far.bytes_read).text);
        return 0;
    }
    double rate = done / (sluice_seconds() - shown->start);
    double share = done / shown->goal;
    if (share >= 1)
        snprintf(words, size, "100%%, finishing the output");
    else
        snprintf(words, size, "%d%%, %s, %s left", (int)(100 * share),
                 progress_rate(shown->measure, rate).text,
                 format_duration(ceil((shown->goal - done) / rate)).text);
    return share;
}

static void draw_bar(double share, const char *words) {
    char bar[BAR_WIDTH + 1] = "";
    memset(bar, '.', BAR_WIDTH);
    memset(bar, '#', (size_t)(share * BAR_WIDTH));
    char line[MAX_LINE + BAR_WIDTH + 3];
    snprintf(line, sizeof line, "[%s] %s", bar, words);
    /* A line that wraps cannot be drawn over. */
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K", (window.ws_col ? window.ws_col : USUAL_COLUMNS) - 1, line);
    fflush(stderr);
}

static void *pass_on_until_stopped(void *argument) {
    progress *shown = argument;
    do
        whole_advance(shown);
    while (!is_posted_within(&shown->stop, pause_between_ranks));
    whole_advance(shown);
    return NULL;
}

static void *show_until_stopped(void *argument) {
    progress *shown = argument;
    bool terminal = isatty(STDERR_FILENO);
    bool drawn = false;
    double pause = terminal ? first_bar : first_line;
    while (!is_posted_within(&shown->stop, pause)) {
        char words[MAX_LINE];
        double share = describe(shown, words, sizeof words);
        if (terminal)
            draw_bar(share, words);
        else
            print_message("%s", words);
        drawn = terminal;
        pause = terminal ? bar_pause : fmin(2 * pause, longest_line_pause);
    }
    if (drawn) {
        fputs("\r\033[K", stderr);
        fflush(stderr);
    }
    return NULL;
}

sluice_status progress_start(sluice_context *context, progress_measure measure, double goal,
                             progress **started) {
    progress *shown = malloc(sizeof *shown);
    if (!shown)
        return out_of_memory();
    *shown =
        (progress){.context = context, .measure = measure, .goal = goal, .start = sluice_seconds()};
    sem_init(&shown->stop, 0, 0);
    bool is_first = sluice_ranks_index(launch_ranks()) == 0;
    int error = pthread_create(&shown->thread, NULL,
                               is_first ? show_until_stopped : pass_on_until_stopped, shown);
    if (error) {
        free(shown);
        return sluice_fail(SLUICE_ERROR_MEMORY, "cannot start a thread: %s", strerror(error));
    }
    *started = shown;
    return SLUICE_OK;
}

void progress_tell(progress *shown, double done) {
    shown->told = done;
}

void progress_move_goal(progress *shown, double goal) {
    shown->goal = goal;
}

void progress_stop(progress *shown) {
    if (!shown)
        return;
    sem_post(&shown->stop);
    pthread_join(shown->thread, NULL);
    sem_destroy(&shown->stop);
    free(shown);
}
