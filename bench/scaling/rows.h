/* One kind's strong and weak scaling, on the first 1, 2, 4 ... of the ranks. */
#ifndef BENCH_SCALING_ROWS_H
#define BENCH_SCALING_ROWS_H

#include "benchmark.h"
#include "kind.h"

/* On the first rank, the figures are what a projection starts from. */
typedef struct {
    const scaled_kind *kind;
    problem_size size;
    double alone_seconds;        /* NaN if it is not a timing */
    double sent_miss, link_miss; /* the formulas' worst, relative to the counts; or NaN */
} scaled_problem;

sluice_status scaling_measure(benchmark *bench, const sweep_point *point, const blacs_calls *blacs,
                              scaled_problem *problem);

/* A row with its "label", "ranks" and "size". */
json_t *scaling_row(const char *name, int count, problem_size size);

/* Sets "rate", in the kind's units a second. */
void scaling_set_rate(const scaled_kind *kind, problem_size size, double seconds, json_t *row);

#endif
