/* Progress goes to standard error, in the form that suits where that leads. */
#include "checks.h"
#include "matrices.h"

#include <signal.h>
#include <string.h>

static const char *progress_of_long_run(bool on_terminal) {
    enter_empty_folder();
    write_long_input();
    pid_t process = shell_start("exec " LONG_COMMAND, on_terminal);
    CU_ASSERT(shell_await(" left"));
    kill(process, SIGTERM);
    const outcome *result = shell_finish();
    CU_ASSERT_STRING_EQUAL(result->out, "");
    return result->err;
}

static void terminal_gets_a_bar_that_is_wiped(void) {
    ASSERT_HAS(progress_of_long_run(true), "\r[", "...] ", "%, ", "FLOP/s, ", "\r\033[Ksluice: ");
}

static void log_gets_plain_lines(void) {
    const char *log = progress_of_long_run(false);
    ASSERT_HAS(log, "sluice: ", "%, ", "FLOP/s, ", " left\n");
    CU_ASSERT_PTR_NULL(strpbrk(log, "\r\033"));
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(terminal_gets_a_bar_that_is_wiped),
        TEST_CASE(log_gets_plain_lines),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
