#ifndef BENCH_CORRELATE_STATE_H
#define BENCH_CORRELATE_STATE_H

#include "copy_rates.h"
#include "options.h"
#include "sample.h"

typedef struct {
    const correlate_options *options;
    benchmark *bench;
    sweep points;
    bold_data bold;
    double density;
    int64_t k;         /* that keeps as many edges */
    row_sample sample; /* of the series as the present rows prepare them */
    double threshold;  /* that keeps that density of the sample */
    copy_rates copies;
    double card_flops, cpu_flops;               /* a second, or NaN */
    double threshold_seconds[MAX_SWEEP_POINTS]; /* of each point's row, or 0 */
} correlate_state;

#endif
