/* The arrays and the memory that a call makes for itself, to be released together. */
#ifndef CONNECTOME_HOLDINGS_H
#define CONNECTOME_HOLDINGS_H

#include <sluice/array.h>
#include <stddef.h>

enum { MOST_HOLDINGS = 12 };

/* After a failure, which `status` keeps, all that is asked for is NULL. */
typedef struct {
    sluice_context *context;
    sluice_status status;
    sluice_array *arrays[MOST_HOLDINGS];
    void *blocks[MOST_HOLDINGS];
    int array_count, block_count;
} holdings;

static inline sluice_extent vector_extent(sluice_type type, int64_t length) {
    return (sluice_extent){type, 1, {length}};
}

static inline sluice_extent matrix_extent(sluice_type type, int64_t rows, int64_t columns) {
    return (sluice_extent){type, 2, {rows, columns}};
}

void *hold_zeros(holdings *held, int64_t count, size_t size);
sluice_array *hold_scratch(holdings *held, sluice_extent extent);
sluice_array *hold_wrap(holdings *held, sluice_extent extent, const void *data,
                        sluice_access access);
sluice_array *hold_transpose(holdings *held, sluice_array *matrix);

/* Wrapped memory then has its results. Returns `status`, or else the first failure. */
sluice_status release_holdings(holdings *held, sluice_status status);

/* Refuses an array that is to take results, unless it is writable and has this extent. */
sluice_status check_result(const char *name, const sluice_array *array, sluice_extent wanted);

#endif
