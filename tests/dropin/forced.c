/* Calls that settings send through the runtime, on the devices in the first argument. */
#include "rig.h"

#define FORCED "SLUICE_LOG=1 SLUICE_DEVICES=$DEVICES "
#define CLIENT " $HERE/dropin_client "

static void assert_all_in_runtime(const char *log, int calls) {
    ASSERT_LINES(log, "sluice: * s: runtime ", calls);
    ASSERT_LINES(log, "", calls);
}

static void edge_tiles_are_exact(void) {
    assert_all_in_runtime(LOG_OF(FORCED "SLUICE_TILE=4" CLIENT "gemm:5x2x1 cblas:5x2x1"), 2);
    const char *log = LOG_OF(FORCED "SLUICE_TILE=500" CLIENT "gemm:543x217x2170");
    ASSERT_LINES(log, "sluice: dgemm_ 543 x 217 x 2170 in * s: runtime *, 10 tasks", 1);
}

static void the_log_has_the_share_on_int8_units(void) {
    ASSERT_LINES(LOG_OF(FORCED "SLUICE_MATH=int8" CLIENT "gemm:70x60x512"), "tasks, 100% on INT8",
                 1);
    ASSERT_LINES(LOG_OF(FORCED CLIENT "gemm:70x60x512"), "INT8", 0);
}

static void unread_operands_spread_no_nan(void) {
    assert_all_in_runtime(
        LOG_OF(FORCED "SLUICE_TILE=4" CLIENT "overwrite:9x7x5 scale gemm:9x7x0 overwrite:9x7x0"),
        4);
}

static void offsets_pass_2_to_the_31(void) {
    assert_all_in_runtime(LOG_OF(FORCED CLIENT "far:2x2049x2"), 1);
}

static void reused_addresses_give_no_stale_tile(void) {
    assert_all_in_runtime(LOG_OF(FORCED CLIENT "gemm:64x64x64 gemm:64x64x64 gemm:64x64x64"), 3);
}

static void tiles_shrink_to_the_budget(void) {
    const char *log =
        LOG_OF(FORCED "SLUICE_TILE=4096 SLUICE_DEVICE_MEMORY=4M" CLIENT "gemm:700x700x700");
    assert_all_in_runtime(log, 1);
}

static void factorisations_report_as_lapack_does(void) {
    for (int wide = 0; wide < 2; wide++)
        assert_all_in_runtime(LOG_OF(FORCED "SLUICE_TILE=16 $HERE/dropin_client%s lu:70x50 "
                                            "lu:50x70 lu:60x60x37 cholesky:0x70 cholesky:0x70x41 "
                                            "gemm:20x30x40 cblas:20x30x40",
                                     wide ? "64" : ""),
                              7);
}

static void threads_share_the_runtime(void) {
    assert_all_in_runtime(LOG_OF(FORCED "SLUICE_TILE=16" CLIENT "threads:40x50x30"), 80);
}

static void threads_may_own_opposite_triangles(void) {
    assert_all_in_runtime(LOG_OF(FORCED CLIENT "halves:0x256"), 40);
}

static void a_constructor_stays_on_the_host(void) {
    const char *log =
        LOG_OF(FORCED "STEP_WHILE_LOADING=gemm:9x9x9 LD_PRELOAD=$LIB/libsluice_blas.so "
                      "$HERE/dropin_module_loader "
                      "$HERE/libdropin_openblas_module.so gemm:8x8x8");
    ASSERT_LINES(log, "9 x 9 x 9 *: host", 1);
    ASSERT_LINES(log, "8 x 8 x 8 *: runtime", 1);
}

static void a_child_multiplies(void) {
    assert_all_in_runtime(
        LOG_OF(FORCED "SLUICE_TILE=16" CLIENT "gemm:40x50x30 child:40x50x30 gemm:40x50x30"), 3);
}

static void forks_and_the_exit_may_interrupt_a_call(void) {
    const char *log = LOG_OF("SLUICE_DEVICES=$DEVICES SLUICE_TILE=16 SLUICE_TRACE=busy.json" CLIENT
                             "background:90x90x90 gemm:90x90x90 $(yes child:40x40x40 | head -20)");
    ASSERT_LINES(log, "", 0);
    SUCCEED_AS_JSON("tr -d '\\n' <busy.json | sed 's/\\[.*\\]/0/'");
}

static void the_trace_is_the_parents(void) {
    SUCCEED("SLUICE_DEVICES=$DEVICES SLUICE_TILE=8 SLUICE_TRACE=t.json" CLIENT
            "gemm:16x16x16 child:8x8x8");
    ASSERT_LINES(SUCCEED("cat t.json"), "\"cat\":\"task\"", 8);
}

static void the_host_takes_what_is_refused(void) {
    const char *log = LOG_OF(FORCED CLIENT "overlap extension gemm:4x4x4");
    ASSERT_LINES(log, "cblas_dgemm 4 x 1 x 1 *: host libopenblas*, because *overlaps", 1);
    ASSERT_LINES(log, "dgemm_ 4 x 4 x 4 *: runtime", 1);
}

int main(int argc, char **argv) {
    rig_set_up(argc > 1 ? argv[1] : "cpu");
    const test_case cases[] = {TEST_CASE(edge_tiles_are_exact),
                               TEST_CASE(the_log_has_the_share_on_int8_units),
                               TEST_CASE(unread_operands_spread_no_nan),
                               TEST_CASE(offsets_pass_2_to_the_31),
                               TEST_CASE(reused_addresses_give_no_stale_tile),
                               TEST_CASE(tiles_shrink_to_the_budget),
                               TEST_CASE(factorisations_report_as_lapack_does),
                               TEST_CASE(threads_share_the_runtime),
                               TEST_CASE(threads_may_own_opposite_triangles),
                               TEST_CASE(a_constructor_stays_on_the_host),
                               TEST_CASE(a_child_multiplies),
                               TEST_CASE(forks_and_the_exit_may_interrupt_a_call),
                               TEST_CASE(the_trace_is_the_parents),
                               TEST_CASE(the_host_takes_what_is_refused)};
    return RUN_TESTS(cases);
}
