/* What the workloads share that take a model's state on a grid through whole steps. */
#ifndef BENCH_GRID_STEPPING_H
#define BENCH_GRID_STEPPING_H

#include "copy_rates.h"
#include "tally.h"

typedef struct {
    benchmark_options common;
    double share; /* or 0 */
    bool no_peers, no_ceiling;
} stepping_options;

/* An argp child whose input is a stepping_options. */
extern const struct argp stepping_argp;

typedef struct {
    const stepping_options *options;
    benchmark *bench;
    const char *step_name; /* which begins the keys of a step's figures */
    int64_t cells, cell_bytes;
    sweep points;
    copy_rates rates;
    double peer_rate; /* in the workload's metric, or NaN */
} stepping;

/* Fills the members from `points` on, with no peer yet. */
sluice_status stepping_prepare(stepping *model);

/* For a row that has the "seconds" of `steps` steps. */
void stepping_set_figures(const stepping *model, const row_tally *tally, double steps, json_t *row);

/* A table with a row for each point, and the winner. */
sluice_status stepping_sweep(stepping *model, const table_column *columns, row_function *measure,
                             void *self);

#endif
