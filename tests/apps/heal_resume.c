/* A run of heal that is cut short, in any way, goes on to the result of an unbroken one. */
#include "checks.h"
#include "matrices.h"
#include "runs.h"

#include <signal.h>
#include <unistd.h>

#define SMALL "sluice heal --size 7,13,11 --seed 4 "
#define ENDLESS SMALL "--ticks 100000 "

static void await_file(const char *path) {
    for (int tries = 0; access(path, F_OK) != 0; tries++) {
        CU_ASSERT_FATAL(tries < 60000);
        usleep(1000);
    }
}

static void ten_ticks_and_ten_more_are_twenty(void) {
    enter_empty_folder();
    const char *choices =
        "--treatment speech --set tnf.half_life=0.7 --dose il10,2,5 --dose il10,7,5";
    SUCCEED(SMALL "%s --ticks 20 --csv whole.csv -o whole.h5", choices);
    SUCCEED(SMALL "%s --ticks 10 -o half.h5", choices);
    SUCCEED("cksum half.h5 > sum");
    json_t *said =
        SUCCEED_AS_JSON("sluice heal --resume half.h5 --ticks 20 --csv a.csv -o a.h5 --json");
    CU_ASSERT(has_fields(said, "{'first_tick': 10, 'seed': 4, 'treatment': 'speech', 'doses': 2}"));
    CU_ASSERT(are_same_run("whole.h5", "a.h5"));
    SUCCEED(SMALL "%s --resume half.h5 --ticks 20 -o b.h5", choices);
    CU_ASSERT(are_same_run("whole.h5", "b.h5"));
    SUCCEED("cmp whole.csv a.csv && cksum half.h5 | cmp - sum");
}

static void changes_hold_from_their_tick_and_are_recorded(void) {
    enter_empty_folder();
    SUCCEED(SMALL
            "--treatment speech --set schedule.start=3 --dose fgf,4,9 --ticks 12 -o whole.h5");
    SUCCEED(SMALL "--set schedule.start=3 --ticks 6 -o a.h5");
    ASSERT_HAS(
        SUCCEED("sluice heal --resume a.h5 --treatment speech --dose fgf,4,9 --ticks 12 -o b.h5"),
        "treatment, from rest to speech after tick 6");
    CU_ASSERT(are_same_run("whole.h5", "b.h5"));
    SUCCEED("sluice heal --resume b.h5 --set il6.half_life=7 --ticks 13 -o c.h5");
    CU_ASSERT_EQUAL(value_in_list("c.h5", "/changes/tick", 0), 6);
    CU_ASSERT_EQUAL(value_in_list("c.h5", "/changes/tick", 1), 12);
    CU_ASSERT_EQUAL(value_in_list("c.h5", "/changes/after", 1), 7);
}

static void named_checkpoint_stays_and_the_default_goes(void) {
    enter_empty_folder();
    json_t *said = SUCCEED_AS_JSON(SMALL "--ticks 10 --checkpoint-every 4 -o a.h5 --json");
    CU_ASSERT(has_fields(said, "{'checkpoints': 2, 'checkpoint': null}"));
    CU_ASSERT_STRING_EQUAL(SUCCEED("ls"), "a.h5\na.xdmf\n");
    SUCCEED(SMALL "--ticks 10 --checkpoint-every 4 --checkpoint c.h5 --no-state -o b.h5");
    CU_ASSERT_EQUAL(read_integer_attribute("c.h5", "tick"), 8);
    SUCCEED(SMALL "--ticks 2 --checkpoint brief.h5 --no-state -o e.h5");
    CU_ASSERT_EQUAL(read_integer_attribute("brief.h5", "tick"), 2);
    SUCCEED("sluice heal --resume c.h5 -o d.h5");
    CU_ASSERT(are_same_run("a.h5", "d.h5"));
    CU_ASSERT_EQUAL(read_integer_attribute("c.h5", "tick"), 8);
}

static void signal_keeps_the_checkpoint_and_says_how_to_go_on(void) {
    enter_empty_folder();
    pid_t process = shell_start("exec " ENDLESS "--checkpoint-every 3 -o a.h5", false);
    await_file("a.checkpoint.h5");
    kill(process, SIGTERM);
    const outcome *result = shell_finish();
    CU_ASSERT_EQUAL(result->status, -SIGTERM);
    ASSERT_HAS(result->err, "SIGTERM", "--resume a.checkpoint.h5");
    CU_ASSERT_STRING_EQUAL(SUCCEED("ls"), "a.checkpoint.h5\n");
    ASSERT_REFUSED(2, ENDLESS "-o a.h5", "another run", "--resume a.checkpoint.h5", "--force");
    int last = (int)read_integer_attribute("a.checkpoint.h5", "tick") + 5;
    SUCCEED("cp a.checkpoint.h5 b.checkpoint.h5 && " SMALL
            "--ticks 1 --force -o b.h5 && rm b.h5 b.xdmf");
    SUCCEED("sluice heal --resume a.checkpoint.h5 --ticks %d -o a.h5", last);
    CU_ASSERT_STRING_EQUAL(SUCCEED("ls"), "a.h5\na.xdmf\n");
    SUCCEED(SMALL "--ticks %d -o whole.h5", last);
    CU_ASSERT(are_same_run("whole.h5", "a.h5"));
}

static void a_repeated_call_is_told_of_the_checkpoint_before_the_snapshots(void) {
    enter_empty_folder();
    SUCCEED(SMALL "--ticks 3 --snapshot-every 2 --checkpoint-every 2 --checkpoint a.checkpoint.h5 "
                  "-o a.h5 && rm a.h5 a.*xdmf");
    ASSERT_REFUSED(2, SMALL "--ticks 3 --snapshot-every 2 -o a.h5", "--resume a.checkpoint.h5");
}

#define KILLED                                                                                     \
    "sluice heal --world t.h5 --wound t.h5 --ticks 90 --checkpoint-every 3 --snapshot-every 2 "    \
    "--snapshot-fields tnf,cell "

static void kills_at_random_moments_lose_nothing(void) {
    enter_empty_folder();
    SUCCEED("sluice generate tissue --size 7,13,11 -o t.h5");
    double seconds = real_field(SUCCEED_AS_JSON(KILLED "-o whole.h5 --json"), "seconds");
    pid_t process = shell_start("exec " KILLED "-o a.h5", false);
    await_file("a.checkpoint.h5");
    uint64_t state = 1;
    for (int kills = 0; kills < 25; kills++) {
        usleep(random_below(&state, 1000) * (useconds_t)(seconds * 100));
        kill(process, SIGKILL);
        int status = shell_finish()->status;
        CU_ASSERT_FATAL(status == -SIGKILL || status == 0);
        process = 0;
        if (access("a.h5", F_OK) == 0)
            break;
        process = shell_start("exec " KILLED "-o a.h5 --resume a.checkpoint.h5", false);
    }
    if (process)
        output_of_success(shell_finish(), __FILE__, __LINE__);
    CU_ASSERT(are_same_run("whole.h5", "a.h5"));
    for (int tick = 0; tick <= 90; tick += 2) {
        char expected[64], found[64];
        snprintf(expected, sizeof expected, "whole.snapshots/tick-%07d.h5", tick);
        snprintf(found, sizeof found, "a.snapshots/tick-%07d.h5", tick);
        CU_ASSERT(have_same_group(expected, found, "/state"));
    }
}

static void snapshots_go_on_under_another_name(void) {
    enter_empty_folder();
    SUCCEED("mkdir first && " SMALL
            "--ticks 4 --snapshot-every 2 --snapshot-fields cell -o first/a.h5");
    SUCCEED("mv first moved && sluice heal --resume moved/a.h5 --ticks 8 -o b.h5");
    SUCCEED(SMALL "--ticks 8 --snapshot-every 2 --snapshot-fields cell -o whole.h5");
    SUCCEED("sed s/whole/b/ whole.snapshots.xdmf | cmp - b.snapshots.xdmf");
    CU_ASSERT(have_same_group("whole.snapshots/tick-0000002.h5", "b.snapshots/tick-0000002.h5",
                              "/state"));

    SUCCEED("sluice heal --size 7,13,11 --ticks 2 --snapshot-every 2 --snapshot-fields cell -o "
            "other.h5 && "
            "mv other.snapshots/tick-0000002.h5 moved/a.snapshots");
    ASSERT_HAS(shell("sluice heal --resume moved/a.h5 --ticks 6 -o c.h5")->err, "left out");
    CU_ASSERT_STRING_EQUAL(SUCCEED("ls c.snapshots"),
                           "tick-0000000.h5\ntick-0000004.h5\ntick-0000006.h5\n");
    SUCCEED(
        "sluice heal --resume b.h5 --ticks 10 --snapshot-every 0 -o d.h5 && test ! -e d.snapshots");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(ten_ticks_and_ten_more_are_twenty),
        TEST_CASE(changes_hold_from_their_tick_and_are_recorded),
        TEST_CASE(named_checkpoint_stays_and_the_default_goes),
        TEST_CASE(signal_keeps_the_checkpoint_and_says_how_to_go_on),
        TEST_CASE(a_repeated_call_is_told_of_the_checkpoint_before_the_snapshots),
        TEST_CASE(kills_at_random_moments_lose_nothing),
        TEST_CASE(snapshots_go_on_under_another_name),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
