/* A run that is cut short leaves its inputs, and any earlier output, as they were. */
#include "checks.h"
#include "matrices.h"

#include <glob.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static void prepare_folder(void) {
    enter_empty_folder();
    write_long_input();
    remember_folder();
}

/* Returns once the progress bar has a rate, and so tasks have finished. */
static pid_t start_computing(const char *command) {
    pid_t process = shell_start(command, true);
    CU_ASSERT_FATAL(shell_await(" left"));
    return process;
}

static void assert_stops_cleanly(pid_t process, int number, const char *name) {
    kill(process, number);
    const outcome *result = shell_finish();
    CU_ASSERT_EQUAL(result->status, -number);
    CU_ASSERT_STRING_EQUAL(result->out, "");
    ASSERT_HAS(result->err, "stopped by", name);
    CU_ASSERT(folder_is_unchanged());
}

static void sigint_leaves_nothing(void) {
    prepare_folder();
    assert_stops_cleanly(start_computing("exec " LONG_COMMAND " --report r.html"), SIGINT,
                         "SIGINT");
}

static void sigterm_keeps_the_earlier_output(void) {
    prepare_folder();
    SUCCEED("echo earlier > c.h5");
    remember_folder();
    assert_stops_cleanly(start_computing("exec " LONG_COMMAND " --force"), SIGTERM, "SIGTERM");
}

static void sighup_while_the_output_is_created_leaves_nothing(void) {
    prepare_folder();
    pid_t process = shell_start("exec " LONG_COMMAND, false);
    glob_t found;
    while (glob("c.h5.partial-*", 0, NULL, &found) != 0)
        usleep(100);
    globfree(&found);
    assert_stops_cleanly(process, SIGHUP, "SIGHUP");
}

static void sighup_stays_ignored_under_nohup(void) {
    prepare_folder();
    pid_t process = start_computing("trap '' HUP; exec " LONG_COMMAND);
    kill(process, SIGHUP);
    assert_stops_cleanly(process, SIGTERM, "SIGTERM");
}

static void sigkill_leaves_a_temporary_until_the_next_run(void) {
    prepare_folder();
    kill(start_computing("exec " LONG_COMMAND), SIGKILL);
    CU_ASSERT_EQUAL(shell_finish()->status, -SIGKILL);
    CU_ASSERT_NOT_EQUAL(access("c.h5", F_OK), 0);
    SUCCEED("test -e c.h5.partial-* && sluice generate matrix --shape 2,2 -o c.h5 && rm c.h5");
    CU_ASSERT(folder_is_unchanged());
}

static void write_that_fails_midway_leaves_nothing(void) {
    prepare_folder();
    pid_t process = start_computing("exec " LONG_COMMAND);
    CU_ASSERT_EQUAL(prlimit(process, RLIMIT_FSIZE, &(struct rlimit){1, 1}, NULL), 0);
    const outcome *result = shell_finish();
    CU_ASSERT_EQUAL(result->status, 1);
    ASSERT_HAS(result->err, "c.h5", "File too large");
    CU_ASSERT(folder_is_unchanged());
}

static void corrupt_chunk_leaves_nothing(void) {
    enter_empty_folder();
    WRITE_MATRIX("a.h5", 512, 512, .chunk = 128);
    SUCCEED("dd if=/dev/zero of=a.h5 bs=1K seek=150 count=4 conv=notrunc");
    ASSERT_REFUSED(2, "sluice gemm a.h5 a.h5 --tile 128 -o c.h5 --report r.html", "a.h5:/M",
                   "chunk");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(sigint_leaves_nothing),
        TEST_CASE(sigterm_keeps_the_earlier_output),
        TEST_CASE(sighup_while_the_output_is_created_leaves_nothing),
        TEST_CASE(sighup_stays_ignored_under_nohup),
        TEST_CASE(sigkill_leaves_a_temporary_until_the_next_run),
        TEST_CASE(write_that_fails_midway_leaves_nothing),
        TEST_CASE(corrupt_chunk_leaves_nothing),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
