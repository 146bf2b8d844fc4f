#include "keeper.h"

#include "interrupt.h"
#include "program.h"
#include "time_limit.h"

#include <limits.h>
#include <math.h>
#include <sluice/monitor.h>
#include <stdarg.h>

static const double share_of_time = 0.03;
static const double slowing = 2; /* of a step or a save, that the time limit allows for */

struct keeper {
    job *run;
    keeper_plan plan;
    double cost, saved_at; /* of the last save */
    bool can_stop, has_stopped;
    char advice[PATH_MAX + 256]; /* "" until there is progress to go on from */
};

static sluice_status advise_if_unfinished(void *data) {
    const keeper *kept = data;
    if (kept->advice[0] && !kept->has_stopped && !job_has_committed(kept->run))
        print_message("%s", kept->advice);
    return SLUICE_OK;
}

sluice_status keeper_start(job *run, const keeper_plan *plan, keeper **started) {
    keeper *kept = NULL;
    JOB_ALLOCATE(run, kept, 1);
    *kept = (keeper){.run = run,
                     .plan = *plan,
                     .cost = plan->guessed_cost,
                     .saved_at = sluice_seconds(),
                     .can_stop = true};
    *started = kept;
    return job_keep(run, advise_if_unfinished, kept);
}

void keeper_advise(keeper *kept, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(kept->advice, sizeof kept->advice, format, arguments);
    va_end(arguments);
    interrupt_advise(kept->advice);
}

void keeper_give_up(keeper *kept) {
    kept->plan.pause = INFINITY;
    kept->can_stop = false;
}

double keeper_pause(const keeper *kept) {
    return fmax(kept->plan.pause, kept->plan.is_exact ? 0 : kept->cost / share_of_time);
}

double keeper_seconds_left(const keeper *kept) {
    return kept->can_stop ? job_seconds_left(kept->run) : INFINITY;
}

typedef struct {
    bool saves, stops;
} decision;

/* By the first rank's clock. */
static sluice_status decide(const keeper *kept, double seconds, save_time when, decision *made) {
    /* Half a step, or one that is a little short would put the save off by a whole one. */
    bool is_due = sluice_seconds() + seconds / 2 >= kept->saved_at + keeper_pause(kept);
    made->stops =
        when != SAVE_AND_GO_ON && keeper_seconds_left(kept) < slowing * (seconds + kept->cost);
    made->saves = made->stops || (when == SAVE_BY_THE_CLOCK ? is_due : when != SAVE_ONLY_TO_STOP);
    return sluice_ranks_broadcast(job_ranks(kept->run), 0, made, sizeof *made);
}

sluice_status keeper_visit(keeper *kept, double seconds, save_time when) {
    decision first, after;
    SLUICE_TRY(decide(kept, seconds, when, &first));
    if (!first.saves)
        return SLUICE_OK;
    double start = sluice_seconds();
    bool is_saved = false;
    SLUICE_TRY(kept->plan.save(kept->plan.data, &is_saved));
    kept->saved_at = sluice_seconds();
    kept->cost = kept->saved_at - start;
    if (!is_saved) {
        print_message("warning: %s%s", sluice_last_error(),
                      first.stops ? "; so the run ignores its time limit" : "");
        kept->can_stop &= !first.stops;
        kept->plan.pause *= 2; /* the next will probably fail too */
        return SLUICE_OK;
    }
    SLUICE_TRY(decide(kept, seconds, when, &after)); /* the save has taken time too */
    kept->has_stopped = first.stops || after.stops;
    return kept->has_stopped ? job_stop_at_time_limit(kept->run, kept->advice) : SLUICE_OK;
}
