/* A distribution of latencies in fixed memory, however long it is kept. Times are in seconds. */
#ifndef SLUICE_LATENCIES_H
#define SLUICE_LATENCIES_H

#include <sluice/status.h>
#include <stdint.h>

#define SLUICE_LATENCY_BINS 4096

/* All zeros is empty. Read it through the functions below. */
typedef struct {
    int64_t answered, dropped, late;
    double mean, squared_deviations, least, most;
    int64_t bins[SLUICE_LATENCY_BINS];
} sluice_latencies;

/* Times are of the answered frames, and 0 if there are none. */
typedef struct {
    int64_t frames; /* answered or dropped */
    int64_t dropped;
    int64_t missed;                  /* dropped, or answered after the deadline */
    double mean, deviation, maximum; /* exact */
    double median, p99, p999;
    double tail;     /* p100 - p95 */
    double flatness; /* p90 - p10 */
} sluice_latency_summary;

/* An infinite latency is a dropped frame. */
SLUICE_API void sluice_latencies_add(sluice_latencies *latencies, double latency, double deadline);
SLUICE_API void sluice_latencies_merge(sluice_latencies *into, const sluice_latencies *from);

/* The least latency that `share` (0 to 1) of the answered frames do not exceed: within 0.4% from
 * 60 ns to 256 s, and exact for the fastest and the slowest frame. */
SLUICE_API double sluice_latencies_quantile(const sluice_latencies *latencies, double share);

SLUICE_API sluice_latency_summary sluice_latencies_summarise(const sluice_latencies *latencies);

#endif
