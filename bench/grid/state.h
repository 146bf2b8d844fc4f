/* Problems that turn one field into another: their memory, peers, rows and floors. */
#ifndef BENCH_GRID_STATE_H
#define BENCH_GRID_STATE_H

#include "field.h"
#include "floor.h"
#include "options.h"
#include "placement.h"

/* Fields, and their slots in the pool. */
enum { INPUT = A, MEDIUM = B, OUTPUT = C };

typedef struct {
    const grid_options *options;
    benchmark *bench;
    sweep points;
    copy_rates rates;
    host_pool pool;
    field fields[OPERAND_COUNT];
} grid_state;

/* What a workload does for one row. `data` has each field's address, which may be on a card. */
typedef struct {
    /* These two may be NULL. `close` follows a failed `open` too. */
    sluice_status (*open)(void *self, sluice_context *context, void *const *data);
    sluice_status (*close)(void *self);
    sluice_status (*call)(void *self, sluice_context *context, void *const *data);
    /* Checks the host's copy of the output, and sets the row's "error". It may also replace
     * "least_bytes", which is the input and the output once. */
    sluice_status (*verify)(void *self, json_t *row);
    const table_column *columns; /* beyond those of every workload */
} grid_steps;

typedef struct {
    sluice_extent grid;   /* in real space, with a real type */
    const char *what;     /* for its title */
    const char *peer_job; /* or NULL */
    const grid_steps *steps;
    void *self;
} grid_problem;

typedef struct {
    const char *name;
    /* For each problem on the grid, grid_measure(), on fields from grid_reserve(). */
    sluice_status (*measure)(grid_state *state, const sluice_extent *grid, const void *self);
} grid_workload;

sluice_status grid_workload_run(const grid_workload *work, const grid_options *options,
                                const void *self);

/* Gives `fields` these extents and memory. What they held may be lost. */
sluice_status grid_reserve(grid_state *state, const sluice_extent extents[OPERAND_COUNT]);

sluice_status grid_measure(grid_state *state, const grid_problem *problem);

#endif
