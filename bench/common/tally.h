/* The runtime's counters, summed over a row's timed calls. */
#ifndef BENCH_TALLY_H
#define BENCH_TALLY_H

#include <jansson.h>
#include <sluice/ranks.h>

typedef struct {
    double seconds;
    double bytes_to_device, bytes_from_device;
    double card_busy_seconds, card_seconds;
    double cpu_flops, int8_flops, flops;
    int64_t peak_device_bytes, peak_host_bytes;
    double bytes_read;
    double checks, corrections;
    double bytes_sent; /* to other ranks; the caller adds them */
    int calls;
} row_tally;

/* Adds the context's counters, which were reset before a call that took `seconds`. */
void tally_call(row_tally *tally, sluice_context *context, double seconds);

/* Makes it that of all ranks, and sets the "bytes_sent" in a call. */
sluice_status tally_merge(row_tally *tally, sluice_ranks *ranks, json_t *row);

/* Sets the bytes that a call of `flops` moved in a row that has its "seconds", and if it is a
 * timing, its rates. */
void tally_set_figures(const row_tally *tally, double flops, json_t *row);

#endif
