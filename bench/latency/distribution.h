/* Latencies as a row's figures. A dropped frame ranks as slower than any that was answered. */
#ifndef BENCH_LATENCY_DISTRIBUTION_H
#define BENCH_LATENCY_DISTRIBUTION_H

#include <jansson.h>
#include <sluice/latencies.h>

/* Infinite if it falls on a dropped frame. */
double quantile_with_drops(const sluice_latencies *latencies, double share);

/* Sets "frames", "missed" and "dropped". */
void set_frame_counts(json_t *row, const sluice_latencies *latencies);

/* Sets the times. With drops, "answered" and the note have those of the other frames alone. */
void set_distribution(json_t *row, const sluice_latencies *latencies);

#endif
