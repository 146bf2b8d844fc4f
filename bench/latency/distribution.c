#include "distribution.h"

#include "figures.h"
#include "program.h"
#include "units.h"

double quantile_with_drops(const sluice_latencies *latencies, double share) {
    double frames = (double)(latencies->answered + latencies->dropped);
    double rank = fmax(1, ceil(share * frames - 1e-6)); /* a whole product may have rounded up */
    if (rank > (double)latencies->answered)
        return INFINITY;
    return sluice_latencies_quantile(latencies, (rank - 0.5) / (double)latencies->answered);
}

void set_frame_counts(json_t *row, const sluice_latencies *latencies) {
    sluice_latency_summary summary = sluice_latencies_summarise(latencies);
    set_count(row, "frames", summary.frames);
    set_count(row, "missed", summary.missed);
    set_count(row, "dropped", summary.dropped);
}

static void set_microseconds(json_t *object, const char *key, double seconds) {
    set_figure(object, key, 1e6 * seconds);
}

static void set_ranked_times(json_t *object, const sluice_latencies *latencies) {
    double slowest = quantile_with_drops(latencies, 1);
    set_microseconds(object, "median_us", quantile_with_drops(latencies, 0.5));
    set_microseconds(object, "p99_us", quantile_with_drops(latencies, 0.99));
    set_microseconds(object, "p999_us", quantile_with_drops(latencies, 0.999));
    set_microseconds(object, "maximum_us", slowest);
    set_microseconds(object, "tail_us", slowest - quantile_with_drops(latencies, 0.95));
    set_microseconds(object, "flatness_us",
                     quantile_with_drops(latencies, 0.9) - quantile_with_drops(latencies, 0.1));
}

static void set_quantiles(json_t *row, const sluice_latencies *latencies) {
    static const double shares[] = {0, 0.001, 0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99, 0.999, 1};
    json_t *quantiles = json_array();
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        json_t *quantile = json_pack("{s:f}", "share", shares[i]);
        set_microseconds(quantile, "microseconds", quantile_with_drops(latencies, shares[i]));
        json_array_append_new(quantiles, quantile);
    }
    json_object_set_new(row, "quantiles", quantiles);
}

static void set_answered(json_t *row, const sluice_latencies *latencies) {
    sluice_latencies answered = *latencies;
    answered.dropped = 0;
    json_t *times = json_object();
    set_ranked_times(times, &answered);
    json_object_set_new(row, "answered", times);
    sluice_latency_summary summary = sluice_latencies_summarise(latencies);
    json_object_set_new(row, "note",
                        json_sprintf("without the drops: median %s, p99 %s, max %s",
                                     format_duration(summary.median).text,
                                     format_duration(summary.p99).text,
                                     format_duration(summary.maximum).text));
}

void set_distribution(json_t *row, const sluice_latencies *latencies) {
    set_ranked_times(row, latencies);
    set_quantiles(row, latencies);
    if (latencies->answered == 0)
        return;
    sluice_latency_summary summary = sluice_latencies_summarise(latencies);
    set_microseconds(row, "mean_us", summary.mean);
    set_microseconds(row, "deviation_us", summary.deviation);
    if (summary.dropped > 0)
        set_answered(row, latencies);
}
