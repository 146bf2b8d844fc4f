/* The distribution against a sorted list of the same latencies. */
#include <harness.h>
#include <math.h>
#include <order.h>
#include <stdlib.h>

enum { COUNT = 5000 };

static void assert_near(double value, double expected, double share) {
    CU_ASSERT_DOUBLE_EQUAL(value, expected, share * expected);
}

static void figures_match_the_sorted_list(void) {
    static double sorted[COUNT];
    static sluice_latencies whole, part;
    const double deadline = 1e-3;
    uint64_t seed = 3;
    double mean = 0, variance = 0;
    int64_t late = 0;
    for (int i = 0; i < COUNT; i++) {
        sorted[i] = 1e-7 * pow(1e9, (double)random_below(&seed, 1000000) / 1e6);
        sluice_latencies_add(i % 3 ? &whole : &part, sorted[i], deadline);
        mean += sorted[i] / COUNT;
        late += sorted[i] > deadline;
    }
    sluice_latencies_add(&part, INFINITY, deadline);
    sluice_latencies_merge(&whole, &part);
    qsort(sorted, COUNT, sizeof *sorted, by_rising_real);
    for (int i = 0; i < COUNT; i++) {
        variance += (sorted[i] - mean) * (sorted[i] - mean) / COUNT;
        assert_near(sluice_latencies_quantile(&whole, (i + 1.0) / COUNT), sorted[i], 0.004);
    }
    sluice_latency_summary summary = sluice_latencies_summarise(&whole);
    CU_ASSERT(summary.frames == COUNT + 1 && summary.dropped == 1 && summary.missed == late + 1);
    assert_near(summary.mean, mean, 1e-12);
    assert_near(summary.deviation, sqrt(variance), 1e-12);
    assert_near(summary.maximum, sorted[COUNT - 1], 0);
    assert_near(sluice_latencies_quantile(&whole, 0), sorted[0], 0);
    assert_near(summary.median, sorted[2499], 0.004);
    assert_near(summary.p99, sorted[4949], 0.004);
    assert_near(summary.p999, sorted[4994], 0.004);
    assert_near(summary.tail, sorted[COUNT - 1] - sorted[4749], 0.004);
    assert_near(summary.flatness, sorted[4499] - sorted[499], 0.004);
}

static void empty_and_extreme_lists_have_figures(void) {
    static sluice_latencies latencies, none;
    sluice_latencies_merge(&latencies, &none);
    sluice_latency_summary summary = sluice_latencies_summarise(&latencies);
    CU_ASSERT(summary.frames == 0 && summary.mean == 0 && summary.deviation == 0);
    CU_ASSERT(summary.p999 == 0 && summary.tail == 0);
    sluice_latencies_add(&latencies, 0, 1);
    sluice_latencies_add(&latencies, 1e6, 1);
    summary = sluice_latencies_summarise(&latencies);
    CU_ASSERT(summary.median == 0 && summary.p99 == 1e6 && summary.missed == 1);
}

int main(void) {
    static const test_case cases[] = {TEST_CASE(figures_match_the_sorted_list),
                                      TEST_CASE(empty_and_extreme_lists_have_figures)};
    return RUN_TESTS(cases);
}
