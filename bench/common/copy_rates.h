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

/* The least time for an input to go up to `cards` cards and then an output to come down. With no
 * card, both move once on the host. */
static inline double copy_rates_trip(const copy_rates *rates, int cards, double in, double out) {
    return cards ? (in / rates->up + out / rates->down) / cards : (in + out) / rates->host;
}

#endif
