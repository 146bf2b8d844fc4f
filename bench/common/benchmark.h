/* What every workload shares: its options, a context for each row, and the results. A workload
 * begins a problem, adds its ceilings and peers, and sweeps it. */
#ifndef BENCH_BENCHMARK_H
#define BENCH_BENCHMARK_H

#include "machine.h"
#include "plot.h"
#include "table.h"

#include <sluice/ranks.h>

typedef struct {
    sweep_options sweep;
    int repeat; /* for time_calls() */
    bool json;
    const char *plot, *trace;
} benchmark_options;

/* An argp child whose input is a benchmark_options. */
extern const struct argp benchmark_argp;

typedef struct {
    const benchmark_options *options;
    const plot_metric *metric;
    sluice_ranks *ranks;
    machine machine; /* this rank's share of it */
    table table;     /* on standard output, or standard error with --json; the first rank's alone */
    json_t *document;
    json_t *problem;          /* the latest */
    const sweep_point *point; /* of the latest row */
    int trace_count;
    bool outlives_failures;
    int failure_count;
} benchmark;

typedef struct {
    const char *name;
    plot_metric metric;
    sluice_status (*run)(benchmark *bench, void *self);
    bool outlives_failures; /* a row that fails gets a note, and fails the run only at its end */
    bool spreads;           /* every rank runs it; otherwise the first does, with its whole node */
} workload;

/* Surveys the machine, runs the workload, and writes the JSON and the plot: after a failure too,
 * with what was measured up to it. */
sluice_status benchmark_run(const workload *work, const benchmark_options *options, void *self);

/* For a workload whose rows are other processes. */
sluice_status benchmark_refuse_trace(const benchmark_options *options);

/* Takes over `problem`, which has a "title". */
void benchmark_begin_problem(benchmark *bench, json_t *problem);

/* Takes over `reference`, which has a "label", a "role" (ceiling, floor or peer), the workload's
 * metric and perhaps a "note". */
void benchmark_add_reference(benchmark *bench, json_t *reference);

/* Puts the latest error in the "note" of a row or a reference, and fails the run at its end. */
void benchmark_note_failure(benchmark *bench, json_t *measurement);

/* Starts a table whose rows come from these points, with room for a longer "label". */
void benchmark_begin_table(benchmark *bench, const table_column *columns, const sweep *points,
                           size_t label_suffix);

/* The same, for rows with labels of their own. */
void benchmark_begin_plain_table(benchmark *bench, const table_column *columns, size_t label_width);

/* Fills `row` with its figures, "seconds" among them. If the row's "is_timing" is false, it sets
 * no rate. SLUICE_ERROR_INPUT means that the settings cannot run the problem. */
typedef sluice_status row_function(void *self, sluice_context *context, json_t *row);

sluice_status measure_in_context(sluice_settings settings, json_t *row, row_function *measure,
                                 void *self);

/* Measures and prints a row in a context of its own, which is gone on return; with no `settings`
 * there is none. `row` holds what the workload knows beforehand, and is taken over. A refusal fails
 * the run only if the row is automatic or nothing is swept. */
sluice_status benchmark_row(benchmark *bench, const sweep_point *point,
                            const sluice_settings *settings, json_t *row, row_function *measure,
                            void *self);

/* Prints the settings of the fastest among the problem's rows from `first_row` on, if there
 * is more than one. */
void benchmark_name_winner(benchmark *bench, size_t first_row);

/* A row for each point, and the winner. Each has `name` under `key`, and before its label. */
sluice_status benchmark_sweep(benchmark *bench, const sweep *points, const char *key,
                              const char *name, row_function *measure, void *self);

/* By the latest row, which has its "bytes_to_device": "auto" may leave its cards idle. */
int benchmark_cards_used(const benchmark *bench, const json_t *row);

size_t benchmark_row_count(const benchmark *bench);

#endif
