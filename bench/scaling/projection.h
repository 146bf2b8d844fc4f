/* Weak scaling to more GPUs than there are: computed, and not measured. */
#ifndef BENCH_SCALING_PROJECTION_H
#define BENCH_SCALING_PROJECTION_H

#include "copy_rates.h"
#include "rows.h"

typedef struct {
    double gbps, latency_us; /* of the network, for each GPU and each way */
    int64_t counts[MAX_LIST_ITEMS];
    int count_count;
} projection_options;

/* The row for `count` GPUs. A link that was not measured costs nothing. */
json_t *projection_row(const scaled_problem *problem, const copy_rates *link,
                       const projection_options *options, int count);

/* Measures the link, prints the table, and adds it to the document as "projection". */
sluice_status projection_add(benchmark *bench, const scaled_problem *problems, int problem_count,
                             const projection_options *options);

#endif
