/* What the drop-in does when it has a card, on a sim that poses as one. */
#include "rig.h"

#include <signal.h>
#include <string.h>

#define CLIENT " SLUICE_LOG=1 OPENBLAS_NUM_THREADS=1 $HERE/dropin_client_on_mock "
#define LARGE "2200x2200x2200" /* over 0.4 s at the rate that is assumed for one core */

static void a_large_call_starts_the_card(void) {
    const char *log = LOG_OF("MOCK_FORECAST=1e-3" CLIENT "gemm:300x300x300 gemm:" LARGE
                             " gemm:8x8x8 child:600x600x600");
    ASSERT_HAS(log, "host libopenblas.so.0\nmock: start");
    ASSERT_LINES(log, "mock: start", 1);
    ASSERT_LINES(log, "2200 x 2200 *: runtime sim:0", 1);
    ASSERT_LINES(log, ": host", 3);
}

static void a_slower_card_is_not_used(void) {
    const char *log = LOG_OF("MOCK_FORECAST=100" CLIENT "gemm:" LARGE);
    ASSERT_LINES(log, "mock: start", 1);
    ASSERT_LINES(log, ": host", 1);
}

static void the_callers_thread_limit_holds(void) {
    bool has_one_core = strcmp(SUCCEED("nproc"), "1\n") == 0;
    ASSERT_HAS(LOG_OF("SLUICE_TILE=4" CLIENT "gemm:4x4x4"),
               has_one_core ? "with -1 threads" : "with 1 threads");
    ASSERT_HAS(LOG_OF("SLUICE_TILE=4 SLUICE_THREADS=3" CLIENT "gemm:4x4x4"), "with 3 threads");
}

static void a_much_smaller_call_gives_memory_back(void) {
    const char *log = LOG_OF("SLUICE_DEVICES=sim" CLIENT "overwrite:3000x3000x1 gemm:8x8x8");
    ASSERT_HAS(log, "mock: trim\nsluice: dgemm_ 8 x 8 x 8");
}

static void idleness_gives_memory_back(void) {
    pid_t client = shell_start("exec env SLUICE_DEVICES=sim" CLIENT "gemm:8x8x8 wait", false);
    CU_ASSERT(shell_await("mock: trim"));
    kill(client, SIGTERM);
    shell_finish();
}

static void a_budget_too_small_leaves_it_to_the_host(void) {
    const char *log = LOG_OF("SLUICE_DEVICES=sim SLUICE_DEVICE_MEMORY=1K" CLIENT
                             "gemm:64x64x64 lu:64x64 cholesky:0x64");
    ASSERT_LINES(log, ": host *, because *the least device-memory that works", 3);
}

static void failed_pinning_is_only_slower(void) {
    const char *log =
        LOG_OF("MOCK_FAULT=%d SLUICE_TILE=16" CLIENT "gemm:64x64x64", SLUICE_SIM_FAIL_PINNING);
    ASSERT_LINES(log, ": runtime sim:0", 1);
}

static void products_are_native_unless_asked(void) {
    static const struct {
        const char *environment;
        sluice_math math;
    } runs[] = {{"", SLUICE_MATH_NATIVE},
                {"SLUICE_MATH=", SLUICE_MATH_NATIVE},
                {"SLUICE_MATH=auto", SLUICE_MATH_AUTO},
                {"SLUICE_MATH=Int8", SLUICE_MATH_INT8}};
    for (size_t i = 0; i < sizeof runs / sizeof *runs; i++) {
        char expected[32];
        snprintf(expected, sizeof expected, "and math %d", (int)runs[i].math);
        ASSERT_HAS(LOG_OF("%s SLUICE_TILE=4" CLIENT "gemm:4x4x4", runs[i].environment), expected);
    }
    const char *log = LOG_OF("SLUICE_MATH=fast SLUICE_TILE=4" CLIENT "gemm:4x4x4");
    ASSERT_HAS(log, "SLUICE_MATH is 'fast': give native, auto or int8; calls stay on the host");
}

static void a_card_that_cannot_begin_leaves_it_to_the_host(void) {
    const int faults[] = {SLUICE_SIM_FAIL_COPY, SLUICE_SIM_FAIL_LAUNCH, SLUICE_SIM_FAIL_GROWTH};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        const char *log = LOG_OF("MOCK_FAULT=%d SLUICE_TILE=64" CLIENT "cholesky:0x64", faults[i]);
        ASSERT_LINES(log, "dpotrf_ failed: *this call and later ones go to the host BLAS", 1);
    }
}

static void a_failure_never_returns_a_wrong_result(void) {
#define FAILING "MOCK_FAULT=%d MOCK_FAULT_AFTER=30 SLUICE_TILE=16"
    const char *log =
        LOG_OF(FAILING CLIENT "overwrite:64x64x64 gemm:64x64x64", SLUICE_SIM_FAIL_LAUNCH);
    ASSERT_LINES(log, "dgemm_ failed: *this call and later ones go to the host BLAS", 1);
    ASSERT_LINES(log, ": host libopenblas", 2);

    const outcome *ended =
        shell("ulimit -c 0; exec env " FAILING CLIENT "gemm:64x64x64", SLUICE_SIM_FAIL_LAUNCH);
    CU_ASSERT_EQUAL(ended->status, -SIGABRT);
    ASSERT_HAS(ended->err, "dgemm_ failed, and may have overwritten part of its input");
}

int main(void) {
    rig_set_up("sim");
    const test_case cases[] = {TEST_CASE(a_large_call_starts_the_card),
                               TEST_CASE(a_slower_card_is_not_used),
                               TEST_CASE(products_are_native_unless_asked),
                               TEST_CASE(the_callers_thread_limit_holds),
                               TEST_CASE(a_much_smaller_call_gives_memory_back),
                               TEST_CASE(idleness_gives_memory_back),
                               TEST_CASE(a_budget_too_small_leaves_it_to_the_host),
                               TEST_CASE(failed_pinning_is_only_slower),
                               TEST_CASE(a_card_that_cannot_begin_leaves_it_to_the_host),
                               TEST_CASE(a_failure_never_returns_a_wrong_result)};
    return RUN_TESTS(cases);
}
