/* Sorting and searching, for every folder of the project. It is not installed. */
#ifndef SLUICE_ORDER_H
#define SLUICE_ORDER_H

#include "on_both.h"

#include <stdint.h>

/* For qsort(), of numbers or of structs that begin with one. */
static inline int by_rising_integer(const void *first, const void *second) {
    int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

static inline int by_rising_real(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

/* How many of a rising list lie below `value`. */
ON_BOTH int64_t count_below(const int64_t *sorted, int64_t count, int64_t value) {
    int64_t low = 0, high = count;
    while (low < high) {
        int64_t middle = (low + high) / 2;
        if (sorted[middle] < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

#endif
