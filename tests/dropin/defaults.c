/* The drop-in with no card: with no settings, with wrong ones, and with wrong arguments. */
#include "rig.h"

#include <stdlib.h>
#include <string.h>

#define CLIENT " $HERE/dropin_client "

static void no_card_means_right_and_silent(void) {
    const char *log = LOG_OF("OPENBLAS_NUM_THREADS=1" CLIENT "$(for n in 8 33 128 161 162 512 2200;"
                             "do echo gemm:${n}x${n}x$n; done) lu:200x200 cholesky:0x300");
    ASSERT_LINES(log, "", 0);
}

static void the_log_names_the_host(void) {
    const char *log = LOG_OF("SLUICE_LOG=1" CLIENT "gemm:8x9x10 cblas:300x300x300 lu:9x9");
    ASSERT_LINES(log, "sluice: dgemm_ 8 x 9 x 10 in * s: host libopenblas.so.0", 1);
    ASSERT_LINES(log, ": host libopenblas.so.0", 3);
    ASSERT_LINES(LOG_OF("SLUICE_LOG=0" CLIENT "gemm:8x9x10"), "", 0);
}

static void only_blas_names_are_exported(void) {
    const char *names = SUCCEED("nm -D --defined-only $LIB/libsluice_blas.so | cut -d ' ' -f 3 | "
                                "sed -E 's/^(scipy_)?(cblas_)?[sdcz]//; s/_?(64_)?$//' | sort -u | "
                                "tr '\\n' ' '");
    CU_ASSERT_STRING_EQUAL(names, "gemm getrf hemm her2k herk potrf symm syr2k syrk trmm trsm ");
}

static void nothing_is_loaded_before_it_is_needed(void) {
    const char *maps = SUCCEED("LD_PRELOAD=$LIB/libsluice_blas.so cat /proc/self/maps");
    ASSERT_HAS(maps, "libsluice_blas.so");
    ASSERT_LINES(maps, "libsluice.so", 0);
    ASSERT_LINES(maps, "libopenblas", 0);
    ASSERT_LINES(LOG_OF("LD_DEBUG=files" CLIENT "gemm:100x100x100"), "libsluice.so", 0);
}

static void a_tile_alone_forces_the_runtime(void) {
    ASSERT_LINES(LOG_OF("SLUICE_LOG=1 SLUICE_TILE=2" CLIENT "gemm:1x1x1"), "runtime cpu, 1 task",
                 1);
}

static void reproducible_runs_choose_by_size(void) {
    const char *log =
        LOG_OF("SLUICE_LOG=1 SLUICE_REPRODUCIBLE=1" CLIENT "gemm:100x100x100 gemm:200x200x200");
    ASSERT_LINES(log, "100 x 100 *: host", 1);
    ASSERT_LINES(log, "200 x 200 *: runtime", 1);
}

static void a_wrong_setting_gets_one_message(void) {
    static const char *const settings[][2] = {
        {"SLUICE_TILE=big", "SLUICE_TILE is 'big': give a whole number"},
        {"SLUICE_DEVICE_MEMORY=lots", "SLUICE_DEVICE_MEMORY is 'lots'"},
        {"SLUICE_DEVICES=gpu", "SLUICE_DEVICES: 'gpu' is not a device"},
        {"SLUICE_DEVICES=cuda:0", "SLUICE_DEVICES: cuda:0 cannot be used"},
        {"SLUICE_LOG=loud", "SLUICE_LOG is 'loud': give 1 or 0"},
        {"SLUICE_TILE=4 SLUICE_TRACE=none/t.json", "none/t.json: cannot write the trace"}};
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        const char *log = LOG_OF("%s" CLIENT "threads:8x8x8 cblas:30x30x30", settings[i][0]);
        ASSERT_LINES(log, settings[i][1], 1);
        ASSERT_LINES(log, "", 1);
    }
}

static void the_programs_handlers_get_bad_arguments(void) {
    for (int forced = 0; forced < 2; forced++)
        CU_ASSERT_STRING_EQUAL(
            SUCCEED("SLUICE_TILE=%s $HERE/dropin_client_with_handlers bad", forced ? "4" : ""),
            "xerbla 'DGEMM ' 13\ncblas_xerbla 'cblas_dgemm' 6\nxerbla 'DPOTRF' 4\n");
}

static void otherwise_the_host_reports_them(void) {
    const char *said = SUCCEED("SLUICE_TILE=4" CLIENT "bad 2>&1");
    ASSERT_LINES(said, "DGEMM *parameter number 13", 1);
    ASSERT_LINES(said, "DPOTRF *parameter number *4", 1);
}

/* An empty file hides any OpenBLAS with 64-bit integers. */
static void the_runtime_stands_in_for_a_missing_host(void) {
    const char *log = LOG_OF("touch libopenblas64.so.0; LD_LIBRARY_PATH=. SLUICE_LOG=1 "
                             "$HERE/dropin_client64 gemm:8x8x8 lu:9x9 bad");
    ASSERT_LINES(log, ": runtime cpu", 2);
    ASSERT_LINES(log, "sluice: dgemm_: argument 13 is not valid", 1);
}

int main(void) {
    setenv("CUDA_VISIBLE_DEVICES", "", true);
    rig_set_up("cpu");
    const test_case cases[] = {TEST_CASE(no_card_means_right_and_silent),
                               TEST_CASE(the_log_names_the_host),
                               TEST_CASE(only_blas_names_are_exported),
                               TEST_CASE(nothing_is_loaded_before_it_is_needed),
                               TEST_CASE(a_tile_alone_forces_the_runtime),
                               TEST_CASE(reproducible_runs_choose_by_size),
                               TEST_CASE(a_wrong_setting_gets_one_message),
                               TEST_CASE(the_programs_handlers_get_bad_arguments),
                               TEST_CASE(otherwise_the_host_reports_them),
                               TEST_CASE(the_runtime_stands_in_for_a_missing_host)};
    return RUN_TESTS(cases);
}
