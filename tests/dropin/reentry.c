/* The runtime's own BLAS calls the drop-in's names, on the caller's thread and on the runtime's. */
#include "rig.h"

static void tasks_do_not_enter_the_runtime(void) {
    const char *log = LOG_OF("LD_LIBRARY_PATH=$HERE/mock_openblas SLUICE_LOG=1 SLUICE_TILE=16 "
                             "SLUICE_DEVICES=$DEVICES $HERE/dropin_client "
                             "gemm:40x40x40 lu:40x40 cholesky:0x40 threads:20x20x20");
    ASSERT_LINES(log, ": runtime", 83);
    ASSERT_LINES(log, "", 83);
}

int main(int argc, char **argv) {
    rig_set_up(argc > 1 ? argv[1] : "cpu");
    const test_case cases[] = {TEST_CASE(tasks_do_not_enter_the_runtime)};
    return RUN_TESTS(cases);
}
