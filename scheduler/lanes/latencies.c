#include <math.h>
#include <sluice/latencies.h>

/* Bins are evenly spaced in the logarithm, from 2^-24 s. */
enum { BINS_AN_OCTAVE = 128, FIRST_OCTAVE = -24 };

static int bin_of(double latency) {
    double bin = latency > 0 ? (log2(latency) - FIRST_OCTAVE) * BINS_AN_OCTAVE : 0;
    return (int)fmax(0, fmin(SLUICE_LATENCY_BINS - 1, bin));
}

static double middle_of(int bin) {
    return exp2((bin + 0.5) / BINS_AN_OCTAVE + FIRST_OCTAVE);
}

static void join_moments(sluice_latencies *into, int64_t count, double mean,
                         double squared_deviations, double least, double most) {
    double before = (double)into->answered;
    double share = (double)count / (before + (double)count);
    double step = mean - into->mean;
    into->least = into->answered ? fmin(into->least, least) : least;
    into->most = into->answered ? fmax(into->most, most) : most;
    into->mean += step * share;
    into->squared_deviations += squared_deviations + step * step * before * share;
    into->answered += count;
}

void sluice_latencies_add(sluice_latencies *latencies, double latency, double deadline) {
    if (!isfinite(latency)) {
        latencies->dropped++;
        return;
    }
    join_moments(latencies, 1, latency, 0, latency, latency);
    latencies->late += latency > deadline;
    latencies->bins[bin_of(latency)]++;
}

void sluice_latencies_merge(sluice_latencies *into, const sluice_latencies *from) {
    if (from->answered > 0)
        join_moments(into, from->answered, from->mean, from->squared_deviations, from->least,
                     from->most);
    into->dropped += from->dropped;
    into->late += from->late;
    for (int i = 0; i < SLUICE_LATENCY_BINS; i++)
        into->bins[i] += from->bins[i];
}

double sluice_latencies_quantile(const sluice_latencies *latencies, double share) {
    const double rounding = 1 - 1e-14; /* so that 0.07 of 100 frames is 7 of them */
    double rank = ceil(share * (double)latencies->answered * rounding);
    if (!(rank > 1))
        return latencies->least;
    if (rank >= (double)latencies->answered)
        return latencies->most;
    int bin = 0;
    for (int64_t below = latencies->bins[0]; below < (int64_t)rank;)
        below += latencies->bins[++bin];
    return fmax(latencies->least, fmin(latencies->most, middle_of(bin)));
}

sluice_latency_summary sluice_latencies_summarise(const sluice_latencies *latencies) {
    return (sluice_latency_summary){
        .frames = latencies->answered + latencies->dropped,
        .dropped = latencies->dropped,
        .missed = latencies->dropped + latencies->late,
        .mean = latencies->mean,
        .deviation = sqrt(latencies->squared_deviations / fmax(1, (double)latencies->answered)),
        .maximum = latencies->most,
        .median = sluice_latencies_quantile(latencies, 0.5),
        .p99 = sluice_latencies_quantile(latencies, 0.99),
        .p999 = sluice_latencies_quantile(latencies, 0.999),
        .tail = latencies->most - sluice_latencies_quantile(latencies, 0.95),
        .flatness =
            sluice_latencies_quantile(latencies, 0.9) - sluice_latencies_quantile(latencies, 0.1)};
}
