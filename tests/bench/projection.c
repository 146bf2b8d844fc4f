/* The projection's model, against sums done by hand. */
#include "scaling/projection.h"

#include "figures.h"
#include "harness.h"

static const copy_rates link_rates = {.up = 50e9, .down = 50e9};

static double projected(const scaled_kind *kind, problem_size size, int count, double gbps,
                        const char *key) {
    const scaled_problem problem = {kind, size, .alone_seconds = 0.1};
    const projection_options network = {.gbps = gbps, .latency_us = 10};
    json_t *row = projection_row(&problem, &link_rates, &network, count);
    double figure = get_figure(row, key);
    json_decref(row);
    return figure;
}

static void every_gpu_gets_the_work_that_was_measured(void) {
    const scaled_kind *const kinds[] = {&scaled_gemm, &scaled_correlate, &scaled_poisson};
    for (int i = 0; i < 3; i++) {
        const scaled_kind *kind = kinds[i];
        CU_ASSERT_DOUBLE_EQUAL(projected(kind, kind->with_card, 1, 1, "efficiency"), 1, 1e-12);
        for (int count = 1; count <= 600; count++)
            CU_ASSERT_DOUBLE_EQUAL(kind->work(kind->grow(kind->with_card, count)) /
                                       kind->work(kind->with_card) / count,
                                   1, 1e-4);
    }
}

/* On 8 x 8 GPUs, each lacks 7/8 of its 4096 rows of A and columns of B, in 16 rounds from 14 peers.
 */
static void gemm_takes_the_longest_of_its_stages(void) {
    const problem_size size = {3, {8192, 8192, 8192}};
    const double received = 2 * 4096.0 * 32768 * 8 * 7 / 8;
    CU_ASSERT_DOUBLE_EQUAL(projected(&scaled_gemm, size, 64, 100, "seconds"), 0.1, 1e-12);
    CU_ASSERT_DOUBLE_EQUAL(projected(&scaled_gemm, size, 64, 10, "seconds"),
                           received / 10e9 + 16 * 14 * 10e-6, 1e-12);
}

static void poisson_adds_its_stages(void) {
    const double numbers = 7 * 200 * 200 * 8, line = 200 * 8;
    CU_ASSERT_DOUBLE_EQUAL(
        projected(&scaled_poisson, (problem_size){3, {100, 100, 100}}, 8, 10, "seconds"),
        0.1 + (numbers * 7 / 8 + line) / 10e9 + 14 * 10e-6 + numbers / 50e9, 1e-12);
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(every_gpu_gets_the_work_that_was_measured),
        TEST_CASE(gemm_takes_the_longest_of_its_stages),
        TEST_CASE(poisson_adds_its_stages),
    };
    return RUN_TESTS(cases);
}
