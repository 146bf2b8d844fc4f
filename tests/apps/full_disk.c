/* A real full disk: a small tmpfs, in a mount namespace that lasts for one command. */
#include "checks.h"
#include "matrices.h"

/* Runs `commands` with a disk of 1 MiB at ./disk, and then lists what is on it. */
#define ON_SMALL_DISK(commands)                                                                    \
    "mkdir -p disk && unshare --user --map-root-user --mount sh -c '"                              \
    "mount -t tmpfs -o size=1m tmpfs disk || exit 99; " commands                                   \
    "; status=$?; ls -A disk; exit $status'"

static void prepare_folder(void) {
    enter_empty_folder();
    WRITE_MATRIX("a.h5", 512, 8);
    SUCCEED("mkdir disk");
}

static void result_larger_than_the_disk_is_refused(void) {
    prepare_folder();
    ASSERT_REFUSED(1, ON_SMALL_DISK("sluice gemm a.h5 a.h5 --trans-b -o disk/c.h5"), "disk/c.h5",
                   "No space left", "MiB");
    ASSERT_REFUSED(1, ON_SMALL_DISK("sluice generate matrix --shape 512,512 -o disk/c.h5"),
                   "disk/c.h5", "No space left");
}

static void earlier_output_survives_a_disk_without_a_free_byte(void) {
    prepare_folder();
    const outcome *result = shell(ON_SMALL_DISK(
        "echo earlier > disk/c.h5; cat /dev/zero > disk/filler 2> /dev/null; "
        "sluice gemm a.h5 a.h5 --trans-a -o disk/c.h5 --force || { echo $?; cat disk/c.h5; }"));
    CU_ASSERT_STRING_EQUAL(result->out, "1\nearlier\nc.h5\nfiller\n");
    ASSERT_HAS(result->err, "disk/c.h5", "No space left");
}

static void report_without_room_fails_but_the_result_stays(void) {
    prepare_folder();
    const outcome *result = shell(
        ON_SMALL_DISK("cat /dev/zero > disk/filler 2> /dev/null; "
                      "sluice gemm a.h5 a.h5 --trans-a -o c.h5 --report disk/r.html > /dev/null"));
    CU_ASSERT_EQUAL(result->status, 1);
    CU_ASSERT_STRING_EQUAL(result->out, "filler\n");
    ASSERT_HAS(result->err, "disk/r.html", "No space left");
    ASSERT_HAS(SUCCEED("sluice info c.h5"), "8 x 8");
}

static void simulation_that_would_fill_the_disk_does_not_start(void) {
    prepare_folder();
    ASSERT_REFUSED(1, ON_SMALL_DISK("sluice heal --ticks 1000 -o disk/a.h5"), "No space left",
                   "--no-state");
    ASSERT_REFUSED(1, ON_SMALL_DISK("sluice heal --size 8,8,8 --snapshot-every 1 -o disk/a.h5"),
                   "No space left", "--snapshot-step");
    ASSERT_REFUSED(1, ON_SMALL_DISK("sluice heal --ticks 1000 --checkpoint disk/c.h5 -o b.h5"),
                   "checkpoint", "No space left");
    ASSERT_REFUSED(1,
                   ON_SMALL_DISK("TMPDIR=disk sluice heal --devices cpu --host-memory 32M -o b.h5"),
                   "68.0 MiB", "TMPDIR");
    ASSERT_REFUSED(
        1,
        ON_SMALL_DISK("TMPDIR=disk sluice heal --seeds 2 --devices cpu --host-memory 32M -o b.h5"),
        "68.0 MiB", "TMPDIR");
    const outcome *result =
        shell(ON_SMALL_DISK("sluice heal --size 16,32,32 --ticks 2 --no-state -o disk/a.h5"));
    CU_ASSERT_EQUAL(result->status, 0);
    ASSERT_HAS(result->err, "warning", "without checkpoints");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(result_larger_than_the_disk_is_refused),
        TEST_CASE(earlier_output_survives_a_disk_without_a_free_byte),
        TEST_CASE(report_without_room_fails_but_the_result_stays),
        TEST_CASE(simulation_that_would_fill_the_disk_does_not_start),
    };
    shell_set_up(argc, argv);
    if (shell(ON_SMALL_DISK("true"))->status != 0)
        skip_tests("this user may not mount a tmpfs in a namespace");
    return RUN_TESTS(cases);
}
