/* The values of a scan that are not 0, in the order of their places. */
#ifndef APPS_COMPARE_ENTRIES_H
#define APPS_COMPARE_ENTRIES_H

#include "scan.h"
#include "slabs/cursor.h"

#define PAST_ALL_PLACES INT64_MAX

typedef struct {
    int64_t place, row, column; /* the place is PAST_ALL_PLACES at the end, or after a failure */
    double value;
    const scan *of;
    sluice_status status;
    cursor dense;
    /* Of a sparse matrix: the entries from `first` on, which reach to the start of `end_row`. */
    int64_t entry, first, end_row, capacity;
    int32_t *indices;
    double *data;
} entries;

/* Moves to the first. End it in any case. */
void entries_begin(sluice_context *context, const scan *of, entries *at);
void entries_next(entries *at);

/* Returns `status`, or else its own. */
sluice_status entries_end(entries *at, sluice_status status);

#endif
