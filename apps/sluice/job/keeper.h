/* When a long run saves its progress, and when it stops for its time limit. What it saves is its
 * own affair: a simulation's checkpoint, or a record of an output that is partly written. */
#ifndef APPS_KEEPER_H
#define APPS_KEEPER_H

#include "job.h"

typedef struct keeper keeper;

typedef struct {
    /* Collective. A failure ends the run. To go on with a warning instead, it leaves `is_saved`
     * false, and the reason in sluice_last_error(). */
    sluice_status (*save)(void *data, bool *is_saved);
    void *data;
    double pause;        /* in seconds, between saves */
    bool is_exact;       /* or else it grows until they take 3% of the time */
    double guessed_cost; /* of one, in seconds, until one has been timed */
} keeper_plan;

/* The job owns the result. */
sluice_status keeper_start(job *run, const keeper_plan *plan, keeper **started);

/* Between interrupt_defer() and interrupt_resume(), whenever there is new progress on the disk: how
 * to go on from it. This is said if the run ends unfinished. */
void keeper_advise(keeper *kept, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* From now on it saves only on demand, and takes no notice of the time limit. */
void keeper_give_up(keeper *kept);

/* Both are in seconds, and may be INFINITY. */
double keeper_pause(const keeper *kept);
double keeper_seconds_left(const keeper *kept);

typedef enum { SAVE_BY_THE_CLOCK, SAVE_NOW, SAVE_ONLY_TO_STOP, SAVE_AND_GO_ON } save_time;

/* Collective, between two steps of about `seconds` each. If the time limit leaves no room for the
 * next, it saves and fails, but for SAVE_AND_GO_ON. */
sluice_status keeper_visit(keeper *kept, double seconds, save_time when);

#endif
