/* How fast the host and the first card copy, within their memories and over the link. */
#ifndef BENCH_COPY_RATES_H
#define BENCH_COPY_RATES_H

#include "benchmark.h"

/* In bytes a second, or NaN. A memory's rate counts what is read and what is written. */
typedef struct {
    double host, card, up, down;
} copy_rates;

copy_rates copy_rates_unmeasured(void);

/* Prints them, and adds them to the document. */
sluice_status copy_rates_measure(benchmark *bench, copy_rates *rates);

#endif
