/* The options of a command that advances a state tick by tick. */
#ifndef APPS_SIMULATION_RUN_OPTIONS_H
#define APPS_SIMULATION_RUN_OPTIONS_H

#include <argp.h>
#include <stdbool.h>
#include <stdint.h>

enum { NOT_GIVEN = -1, MAX_SNAPSHOT_STEP = 1 << 20 };

typedef struct {
    int64_t every, step; /* or NOT_GIVEN */
    const char *fields;  /* names with commas between them, or NULL */
} snapshot_options;

typedef struct {
    const char *path;
    int64_t every; /* or NOT_GIVEN */
    bool never;
} checkpoint_options;

typedef struct {
    int64_t most_ticks; /* the caller sets it */
    int64_t last_tick;  /* or NOT_GIVEN */
    const char *resume, *csv;
    bool no_state;
    snapshot_options snapshots;
    checkpoint_options checkpoints;
    const char *lone_option; /* the long name of one that an ensemble cannot take, or NULL */
} run_options;

/* An argp child whose input is a run_options. */
extern const struct argp run_argp;

/* The same without --ticks, for a run that ends at a time. */
extern const struct argp timed_run_argp;

#endif
