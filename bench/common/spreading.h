/* What the workloads that run on every rank share. */
#ifndef BENCH_SPREADING_H
#define BENCH_SPREADING_H

#include "benchmark.h"

/* For a workload that calls pdgemm_, whose one context takes its settings from the environment:
 * refuses a sweep, and exports the one point. Its arithmetic is native by default. */
sluice_status benchmark_fix_settings(benchmark_options *options, sweep *points);

/* Collective: the first rank calls measure_in_context() with its whole node, while the others
 * sleep. Also sets the row's "cores". */
sluice_status benchmark_measure_alone(const benchmark *bench, sluice_settings settings, json_t *row,
                                      row_function *measure, void *self);

#endif
