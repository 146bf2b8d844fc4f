/* Quantities as people read them. Use the result in place: printf("%s", format_bytes(n).text). */
#ifndef APPS_UNITS_H
#define APPS_UNITS_H

#include <stdint.h>

typedef struct {
    char text[128];
} short_text;

/* "512 B", "1.50 GiB" */
short_text format_bytes(int64_t bytes);

/* "340 us", "12.5 ms", "3.20 s", "4 min 05 s", "2 h 10 min" */
short_text format_duration(double seconds);

/* With a decimal prefix: "51.7 TFLOP/s" for the unit "FLOP", "1.20 GB/s" for "B". */
short_text format_rate(double per_second, const char *unit);

/* "4096 x 512", or "scalar" at rank 0. */
short_text format_shape(int rank, const int64_t *shape);

/* Between the ticks of a plot: 1, 2 or 5 times a power of ten, and not below `least`. */
double round_step(double least);

#endif
