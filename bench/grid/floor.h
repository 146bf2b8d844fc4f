/* The time that a row's bytes take at the measured copy rates. */
#ifndef BENCH_GRID_FLOOR_H
#define BENCH_GRID_FLOOR_H

#include "copy_rates.h"

/* For a row on `cards` cards that has its "seconds", the bytes that it sent, and "least_bytes"
 * that it must read and write in memory. */
void floor_set_figures(const copy_rates *rates, int cards, int64_t input_bytes,
                       int64_t output_bytes, json_t *row);

#endif
