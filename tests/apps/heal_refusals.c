/* Wrong calls of heal name the cause and change no file. */
#include "checks.h"
#include "grids.h"

#include <math.h>

#define HEAL "sluice heal -o out.h5 "
#define SMALL HEAL "--size 4,5,6 --ticks 2 "

static void wrong_options(void) {
    enter_empty_folder();
    ASSERT_REFUSED(2, HEAL "--size 64,64", "--size", "64,64", "z, y and x");
    ASSERT_REFUSED(2, HEAL "--size 1048576,1048576,1048576", "1048576");
    ASSERT_REFUSED(2, HEAL "--ticks 1000001", "--ticks", "1000000");
    ASSERT_REFUSED(2, HEAL "--treatment silence", "--treatment", "silence", "resonant");
    ASSERT_REFUSED(2, HEAL "--set tnf.half_lief=2", "tnf.half_lief", "tnf.half_life");
    ASSERT_REFUSED(2, HEAL "a.ini b.ini", "b.ini", "second");
    ASSERT_REFUSED(2, HEAL "--no-checkpoint --checkpoint-every 2", "contradicts");
    ASSERT_REFUSED(2, HEAL "--seeds 2 --snapshot-every 2", "--snapshot-every", "ensemble");
    ASSERT_REFUSED(2, SMALL "--snapshot-step 2", "needs --snapshot-every");
    ASSERT_REFUSED(2, SMALL "--snapshot-every 1 --snapshot-fields tnf,colagen", "colagen",
                   "collagen");
    ASSERT_REFUSED(2, HEAL "--size 4,5,6 --ticks 1000000 --host-memory 8M", "--ticks", "host");
    ASSERT_REFUSED(2, "sluice generate tissue --set injury=surgical -o t.h5", "unhurt");
}

static void write_with(const char *file, const char *path, double value) {
    grid field = GRID(4, 5, 6);
    field.values[(2 * 5 + 3) * 6 + 1] = value;
    write_grid(file, path, field);
}

static void wrong_fields(void) {
    enter_empty_folder();
    write_with("w.h5", "/tnf", 1);
    write_grid("turned.h5", "/harm", GRID(6, 5, 4));
    write_with("misspelt.h5", "/il1beta", 1);
    write_grid("flat.h5", "/tnf", GRID(4, 5));
    write_grid("empty.h5", "/notes", GRID(4));
    write_with("half.h5", "/cell", 1.5);
    write_with("negative.h5", "/cell", -1);
    write_with("unknown.h5", "/cell", 9);
    write_with("nan.h5", "/il6", NAN);
    write_with("deep.h5", "/harm", 255);
    ASSERT_REFUSED(2, HEAL "--world w.h5 --wound turned.h5", "w.h5:/tnf is 4 x 5 x 6",
                   "turned.h5:/harm is 6 x 5 x 4");
    ASSERT_REFUSED(2, HEAL "--stress w.h5 --size 4,5,7", "4 x 5 x 7", "w.h5:/tnf is 4 x 5 x 6");
    ASSERT_REFUSED(2, HEAL "--world misspelt.h5", "misspelt.h5:/il1beta", "nearest is il1b");
    ASSERT_REFUSED(2, HEAL "--world flat.h5", "flat.h5:/tnf", "3-D");
    ASSERT_REFUSED(2, HEAL "--world empty.h5", "empty.h5", "no field");
    ASSERT_REFUSED(2, HEAL "--world w.h5:/tnf", "w.h5:/tnf", "group");
    ASSERT_REFUSED(2, HEAL "--world half.h5", "half.h5:/cell", "1.5", "(2, 3, 1)");
    ASSERT_REFUSED(2, HEAL "--world negative.h5", "negative.h5:/cell", "-1");
    ASSERT_REFUSED(2, HEAL "--world unknown.h5 --snapshot-every 1", "unknown.h5:/cell", "9",
                   "(2, 3, 1)");
    ASSERT_REFUSED(2, HEAL "--world nan.h5", "nan.h5:/il6", "(2, 3, 1)");
    ASSERT_REFUSED(2, HEAL "--wound deep.h5", "deep.h5:/harm", "255");
}

static void files_that_cannot_be_resumed(void) {
    enter_empty_folder();
    SUCCEED("sluice heal --size 4,5,6 --ticks 2 --snapshot-every 2 -o a.h5 && "
            "sluice heal --size 4,5,6 --ticks 2 --no-state -o bare.h5 && "
            "sluice generate tissue --size 4,5,6 -o t.h5 && head -c -100 a.h5 > cut.h5 && "
            "echo text > text.h5");
    ASSERT_REFUSED(2, HEAL "--resume cut.h5", "cut.h5", "truncated");
    ASSERT_REFUSED(2, HEAL "--resume text.h5", "text.h5", "not an HDF5");
    ASSERT_REFUSED(2, HEAL "--resume missing.h5", "missing.h5", "No such file");
    ASSERT_REFUSED(2, HEAL "--resume t.h5", "t.h5", "not from a single run");
    ASSERT_REFUSED(2, HEAL "--resume bare.h5", "bare.h5", "--no-state");
    ASSERT_REFUSED(2, HEAL "--resume a.snapshots/tick-0000002.h5", "snapshot", "--world");
}

static void contradictions_of_the_resumed_run(void) {
    enter_empty_folder();
    SUCCEED("sluice generate tissue --size 4,5,6 -o t.h5 && cp t.h5 u.h5 && "
            "sluice heal --wound t.h5 --seed 7 --ticks 4 -o a.h5");
    ASSERT_REFUSED(2, HEAL "--resume a.h5 --ticks 3", "--ticks is 3", "tick 4");
    ASSERT_REFUSED(2, HEAL "--resume a.h5 --size 4,5,7", "4 x 5 x 7", "4 x 5 x 6");
    ASSERT_REFUSED(2, HEAL "--resume a.h5 --seed 8", "--seed is 8", "with 7");
    ASSERT_REFUSED(2, HEAL "--resume a.h5 --set patch_size=10", "patch_size is 10", "with 15");
    ASSERT_REFUSED(2, HEAL "--resume a.h5 --set wound.severity=0.123", "wound.severity");
    ASSERT_REFUSED(2, HEAL "--resume a.h5 --wound u.h5", "--wound is u.h5", "t.h5");
    ASSERT_REFUSED(2, HEAL "--resume a.h5 --world t.h5", "--world is t.h5", "none");
    ASSERT_REFUSED(2, HEAL "--resume a.h5 --dose il10,1.5,3", "il10", "past");
}

static void no_file_is_lost(void) {
    enter_empty_folder();
    SUCCEED("sluice heal --size 4,5,6 --ticks 2 --snapshot-every 2 -o a.h5 && echo mine > mine && "
            "rm a.*xdmf && mv a.h5 b.h5");
    ASSERT_REFUSED(2, SMALL "--checkpoint mine", "mine", "no checkpoint", "--force");
    ASSERT_REFUSED(2, SMALL "--checkpoint b.h5", "b.h5", "no checkpoint");
    ASSERT_REFUSED(2, SMALL "--checkpoint out.h5 --force", "same file");
    ASSERT_REFUSED(2, SMALL "--checkpoint c --csv c --force", "same file");
    ASSERT_REFUSED(2, SMALL "--checkpoint missing/c.h5", "missing/c.h5");
    ASSERT_REFUSED(2, SMALL "--csv mine", "mine", "--force");
    ASSERT_REFUSED(2, HEAL "--resume b.h5 --checkpoint b.h5 --force", "inputs are never changed");
    ASSERT_REFUSED(2, "sluice heal --resume b.h5 -o b.h5 --force", "inputs are never changed");
    ASSERT_REFUSED(2, HEAL "--world b.h5 --csv b.h5 --force", "inputs are never changed");
    ASSERT_REFUSED(2, "sluice heal --size 4,5,6 --snapshot-every 2 -o a.h5", "a.snapshots",
                   "--force");
    ASSERT_REFUSED(
        2, "sluice heal --world a.snapshots/tick-0000002.h5 --snapshot-every 2 -o a.h5 --force",
        "inputs are never changed");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(wrong_options),
        TEST_CASE(wrong_fields),
        TEST_CASE(files_that_cannot_be_resumed),
        TEST_CASE(contradictions_of_the_resumed_run),
        TEST_CASE(no_file_is_lost),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
