/* The time that a row's bytes take at the measured copy rates. */
#ifndef BENCH_GRID_FLOOR_H
#define BENCH_GRID_FLOOR_H

#include "benchmark.h"
#include "placement.h"

/* In bytes a second, or NaN. A memory's rate counts what is read and what is written. */
typedef struct {
    double host, card, up, down;
} copy_rates;

copy_rates floor_unmeasured(void);

/* Of the host and the first card. Prints them, and adds them to the document. */
sluice_status floor_measure(benchmark *bench, copy_rates *rates);

/* For a row on `cards` cards that has its "seconds", the bytes that it sent, and "least_bytes"
 * that it must read and write in memory. */
void floor_set_figures(const copy_rates *rates, int cards, int64_t input_bytes,
                       int64_t output_bytes, json_t *row);

#endif
