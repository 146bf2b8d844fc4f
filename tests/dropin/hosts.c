/* Another BLAS as the host. The arguments are its library and the bits of its integers. */
#include "rig.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define STEPS " gemm:8x9x10 cblas:8x9x10 gemm:200x200x200 cblas:200x200x200"
#define ALL_STEPS STEPS " lu:200x200 cholesky:0x200"
/* The modules ask for this name, and for no BLAS by another. */
#define AS_MODULES_BLAS "ln -sf $HOST libmodule_blas.so; LD_LIBRARY_PATH=.:${HOST%%/*} "
#define LOADER " $HERE/dropin_module_loader "

static const char *host_name, *suffix, *other_suffix;

static void assert_on_host(const char *log, const char *name, int calls) {
    char pattern[128];
    snprintf(pattern, sizeof pattern, "dgemm*: host %s", name);
    ASSERT_LINES(log, pattern, calls);
}

static void it_keeps_its_calls_and_each_is_logged_once(void) {
    const char *log = LOG_OF("SLUICE_LOG=1 LD_PRELOAD=\"$LIB/libsluice_blas%s.so $HOST\" "
                             "$HERE/dropin_client%s" ALL_STEPS,
                             suffix, suffix);
    assert_on_host(log, host_name, 4);
    ASSERT_LINES(log, "", 6);
}

static void a_module_keeps_its_own_beside_anothers(void) {
    const char *log =
        LOG_OF(AS_MODULES_BLAS "SLUICE_LOG=1 LD_PRELOAD=$LIB/libsluice_blas%s.so" LOADER
                               "$HERE/libdropin_openblas_module.so cblas:5x5x5 "
                               "$HERE/libdropin_module%s.so" STEPS
                               " $HERE/libdropin_openblas_module.so cblas:5x5x5",
               suffix, suffix);
    assert_on_host(log, "libmodule_blas.so", 4);
    ASSERT_LINES(log, "5 x 5 x 5 *: host libopenblas.so.0", suffix[0] ? 0 : 2);
}

static void a_modules_calls_reach_the_runtime(void) {
    const char *log = LOG_OF(AS_MODULES_BLAS "SLUICE_LOG=1 SLUICE_DEVICES=sim SLUICE_TILE=64 "
                                             "LD_PRELOAD=$LIB/libsluice_blas%s.so" LOADER
                                             "$HERE/libdropin_module%s.so" ALL_STEPS,
                             suffix, suffix);
    ASSERT_LINES(log, ": runtime sim:0", 6);
    ASSERT_LINES(log, "", 6);
}

/* An empty file hides the OpenBLAS that the runtime computes with. */
static void it_takes_over_when_the_runtime_lacks_a_library(void) {
    const char *log =
        LOG_OF("touch libopenblas.so.0;" AS_MODULES_BLAS "SLUICE_DEVICES=sim,cpu SLUICE_TILE=4 "
               "LD_PRELOAD=$LIB/libsluice_blas%s.so" LOADER
               "$HERE/libdropin_module%s.so gemm:8x9x10 gemm:8x9x10",
               suffix, suffix);
    ASSERT_LINES(log, "dgemm_ failed: cannot load libopenblas.so.0", 1);
    ASSERT_LINES(log, "", 1);
    SUCCEED("rm libopenblas.so.0");
}

static void the_wrong_width_is_noticed_and_harmless(void) {
    const char *log =
        LOG_OF(AS_MODULES_BLAS "SLUICE_TILE=4 LD_PRELOAD=$LIB/libsluice_blas%s.so" LOADER
                               "$HERE/libdropin_module%s.so" STEPS "%s",
               other_suffix, suffix, suffix[0] ? " lu:9x9" : "");
    ASSERT_LINES(log,
                 suffix[0] ? "64-bit integers * use libsluice_blas64.so"
                           : "32-bit integers * use libsluice_blas.so",
                 1);
    ASSERT_LINES(log, "", 1);
}

int main(int argc, char **argv) {
    if (argc < 3 || access(argv[1], R_OK) != 0)
        skip_tests("that BLAS is not installed");
    bool is_wide = strcmp(argv[2], "64") == 0;
    suffix = is_wide ? "64" : "";
    other_suffix = is_wide ? "" : "64";
    host_name = basename(argv[1]);
    setenv("HOST", argv[1], true);
    setenv("CUDA_VISIBLE_DEVICES", "", true);
    rig_set_up("sim");
    const test_case cases[] = {TEST_CASE(it_keeps_its_calls_and_each_is_logged_once),
                               TEST_CASE(a_module_keeps_its_own_beside_anothers),
                               TEST_CASE(a_modules_calls_reach_the_runtime),
                               TEST_CASE(it_takes_over_when_the_runtime_lacks_a_library),
                               TEST_CASE(the_wrong_width_is_noticed_and_harmless)};
    return RUN_TESTS(cases);
}
