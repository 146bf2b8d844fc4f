/* Checks of a world's time series. A failure is SLUICE_ERROR_DEVICE. */
#ifndef BENCH_HEAL_VERIFY_H
#define BENCH_HEAL_VERIFY_H

#include <sluice/tissue.h>

typedef struct {
    double values[SLUICE_SERIES_COUNT];
} series_row;

/* Every value is finite, and from row to row each kind of cell changes by its births and arrivals,
 * less its deaths. Lowers `least_cells` to the fewest in any row. */
sluice_status check_balance(const series_row *rows, int64_t count, double *least_cells);

/* Starts as {0}. */
typedef struct {
    bool is_set;
    uint64_t checksum;
} series_record;

/* Records the first series that it gets, and refuses any later one with other bits. */
sluice_status check_same_bits(series_record *record, const series_row *rows, int64_t count);

#endif
