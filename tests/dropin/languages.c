/* A script in another language checks its own results, with and without the runtime. The arguments
 * are the devices, a command that succeeds if the language is installed, the command that runs the
 * script, and a pattern for each call that the log must show. */
#include "rig.h"

#define PRELOAD "SLUICE_LOG=1 LD_PRELOAD=$LIB/libsluice_blas.so "

static const char *script;
static char **calls;

static void assert_all_ran(const char *place) {
    for (char **call = calls; *call; call++)
        SUCCEED("grep -E '^sluice: %s .*: %s' log || { echo 'no %s' >&2; false; }", *call, place,
                *call);
    ASSERT_LINES(shell("grep -v '^sluice: .* s: %s' log", place)->out, "sluice", 0);
}

static void its_own_blas_takes_small_calls(void) {
    SUCCEED(PRELOAD "%s 2>log || { tail log >&2; false; }", script);
    assert_all_ran("host");
}

static void the_runtime_gives_the_same(void) {
    SUCCEED(PRELOAD "SLUICE_DEVICES=$DEVICES SLUICE_TILE=24 %s 2>log || { tail log >&2; false; }",
            script);
    assert_all_ran("runtime");
}

int main(int argc, char **argv) {
    if (argc < 5)
        return 2;
    rig_set_up(argv[1]);
    if (shell("%s", argv[2])->status != 0)
        skip_tests("that language is not installed");
    script = argv[3];
    calls = argv + 4;
    const test_case cases[] = {TEST_CASE(its_own_blas_takes_small_calls),
                               TEST_CASE(the_runtime_gives_the_same)};
    return RUN_TESTS(cases);
}
