/* The choice between host and card, on made-up times. The cases share one history, in this order.
 */
#include "choice.h"
#include "harness.h"

#include <math.h>

typedef struct {
    double host, card, forecast; /* seconds */
} machine;

static int forecasts;

static job product(int64_t m, int64_t n, int64_t k) {
    sluice_blas_call call = {.routine = SLUICE_GEMM, .type = SLUICE_F64, .m = m, .n = n, .k = k};
    return (job){.kind = job_kind(&call, 1),
                 .routine = call.routine,
                 .type = call.type,
                 .flops = 2 * (double)(m * n * k),
                 .bytes = 8 * (double)(m * n + n * k + k * m),
                 .host_threads = 16};
}

/* How many of the calls go to the card. */
static int run(job work, machine times, int calls) {
    int on_card = 0;
    for (int i = 0; i < calls; i++) {
        if (choice_make(&work) == NEEDS_FORECAST) {
            forecasts++;
            choice_note_forecast(&work, times.forecast);
        }
        if (choice_make(&work) == USE_CARD) {
            on_card++;
            choice_begin_on_card(&work);
            choice_end_on_card(&work, times.card);
        } else {
            choice_note_host(&work, times.host);
        }
    }
    return on_card;
}

static void calls_that_cannot_gain_never_start_the_card(void) {
    CU_ASSERT_EQUAL(run(product(200, 200, 200), (machine){.host = 1e-4}, 100000), 0);
    CU_ASSERT_EQUAL(run(product(20000, 1, 20000), (machine){.host = 0.04}, 100), 0);
    CU_ASSERT_EQUAL(forecasts, 0);
}

static void one_long_call_would(void) {
    job work = product(8192, 8192, 8192);
    CU_ASSERT_EQUAL(choice_make(&work), NEEDS_FORECAST);
}

static void middling_calls_add_up(void) {
    machine times = {.host = 0.03, .card = 0.005, .forecast = 0.005};
    CU_ASSERT_EQUAL(run(product(2048, 2048, 2048), times, 13), 0);
    CU_ASSERT_EQUAL(run(product(2048, 2048, 2048), times, 100), 100);
    CU_ASSERT_EQUAL(forecasts, 1);
}

static void a_close_race_stays_on_the_host(void) {
    machine times = {.host = 0.0030, .card = 0.0028, .forecast = 0.0028};
    CU_ASSERT_EQUAL(run(product(1024, 1024, 1024), times, 1000), 0);
}

static void a_wrong_forecast_is_corrected(void) {
    machine times = {.host = 0.01, .card = 0.03, .forecast = 0.002};
    CU_ASSERT_EQUAL(run(product(1536, 1536, 1536), times, 200), 2);
    CU_ASSERT(run(product(1536, 1536, 1536), times, 10000) < 100);
}

static void a_cold_start_does_not_condemn_the_card(void) {
    job work = product(3072, 3072, 3072);
    CU_ASSERT_EQUAL(run(work, (machine){.host = 0.08, .card = 2, .forecast = 0.01}, 1), 1);
    CU_ASSERT_EQUAL(run(work, (machine){.host = 0.08, .card = 0.01}, 100), 100);
}

static void a_card_that_was_full_is_asked_again(void) {
    job work = product(4096, 4096, 4096);
    CU_ASSERT_EQUAL(run(work, (machine){.host = 0.2, .forecast = INFINITY}, 10), 0);
    CU_ASSERT(run(work, (machine){.host = 0.2, .card = 0.02, .forecast = 0.02}, 200) > 100);
}

static void a_busy_card_leaves_calls_to_the_host(void) {
    job huge = product(32768, 32768, 32768);
    job modest = product(2048, 2048, 2048);
    choice_note_forecast(&huge, 1.4);
    choice_begin_on_card(&huge);
    CU_ASSERT_EQUAL(choice_make(&modest), USE_HOST);
    choice_end_on_card(&huge, 1.4);
    CU_ASSERT_EQUAL(choice_make(&modest), USE_CARD);
}

static void a_host_faster_than_assumed_is_found_out(void) {
    machine times = {.host = 0.1, .card = 0.2, .forecast = 0.2};
    run(product(6144, 6144, 6144), times, 400);
    CU_ASSERT_EQUAL(run(product(6144, 6144, 6144), times, 400), 0);
}

static void a_stall_does_not_condemn_the_host(void) {
    const machine stalled = {.host = 8e-3, .card = 1e-3, .forecast = 1e-3};
    const machine usual = {.host = 2.5e-4, .card = 1e-3, .forecast = 1e-3};
    job known = product(384, 384, 384);
    run(known, usual, 1);
    CU_ASSERT_EQUAL(run(known, stalled, 10), 0);

    job new = product(448, 448, 448);
    CU_ASSERT(run(new, stalled, 10) > 0);
    run(new, usual, 1000);
    CU_ASSERT_EQUAL(run(new, usual, 1000), 0);
}

int main(void) {
    const test_case cases[] = {TEST_CASE(calls_that_cannot_gain_never_start_the_card),
                               TEST_CASE(one_long_call_would),
                               TEST_CASE(middling_calls_add_up),
                               TEST_CASE(a_close_race_stays_on_the_host),
                               TEST_CASE(a_wrong_forecast_is_corrected),
                               TEST_CASE(a_cold_start_does_not_condemn_the_card),
                               TEST_CASE(a_card_that_was_full_is_asked_again),
                               TEST_CASE(a_busy_card_leaves_calls_to_the_host),
                               TEST_CASE(a_host_faster_than_assumed_is_found_out),
                               TEST_CASE(a_stall_does_not_condemn_the_host)};
    return RUN_TESTS(cases);
}
