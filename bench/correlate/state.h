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

/* A row for one result or format, which is `name` under `key` and begins its label. */
static inline json_t *named_row(const sweep_point *point, const char *key, const char *name) {
    return json_pack("{s:s++, s:s}", "label", name, ": ", sweep_label(point).text, key, name);
}

#endif
