/* What `sluice track` refuses to do, to read, and to replace. */
#include "checks.h"
#include "grids.h"

#define BARE "sluice track fibres.h5 -o out.h5 "
#define FEW BARE "--samples 2 "
#define REGIONS FEW "--atlas dwi.h5:/atlas "

static void prepare_folder(void) {
    enter_empty_folder();
    SUCCEED("sluice generate dwi --shape 30,20,8 -o dwi.h5");
    SUCCEED("sluice fibres dwi.h5 --grad dwi.b --mask dwi.h5:/mask -o fibres.h5");
}

static void wrong_options_are_named(void) {
    prepare_folder();
    ASSERT_REFUSED(2, "sluice track -o out.h5", "give the input");
    ASSERT_REFUSED(2, BARE "--samples 0", "--samples is '0'");
    ASSERT_REFUSED(2, FEW "--samples 3", "twice", "'3'");
    ASSERT_REFUSED(2, FEW "--seed dwi.h5:/mask", "'dwi.h5:/mask'", "--seeds");
    ASSERT_REFUSED(2, FEW "--step 0,5", "'0,5'");
    ASSERT_REFUSED(2, FEW "--step 3", "step is 3 mm", "2 mm");
    ASSERT_REFUSED(2, FEW "--max-angle 120", "'120'", "90");
    ASSERT_REFUSED(2, FEW "--min-length 30 --max-length 20", "30 mm", "20 mm");
    ASSERT_REFUSED(2, FEW "--min-fraction 10", "'10'", "0 to 1");
    ASSERT_REFUSED(2, FEW "--by passage", "--by needs --atlas");
    ASSERT_REFUSED(2, FEW "--resample", "--resample needs");
    ASSERT_REFUSED(2, FEW "--tck-samples 1", "--tck-samples needs --tck");
    ASSERT_REFUSED(2, FEW "--tck t.tck --tck-samples 3", "--tck-samples is 3", "only 2");
    ASSERT_REFUSED(2, FEW "--tck t.trk", "'t.trk'", "end it in .tck");
    ASSERT_REFUSED(2, REGIONS "--targets dwi.h5:/mask", "--targets and --atlas");
    ASSERT_REFUSED(2, REGIONS "--reach 50", "50 mm", "20 mm");
    ASSERT_REFUSED(2, REGIONS "--normalise length", "'length'", "size");
    ASSERT_REFUSED(2, FEW "$(seq -f --waypoint=w%g 25)", "w25", "at most 24");
}

static void wrong_inputs_are_named(void) {
    prepare_folder();
    grid corner = GRID(30, 20, 8);
    write_grid("dwi.h5", "/nothing", corner);
    corner.values[0] = 1;
    write_grid("dwi.h5", "/corner", corner);
    SUCCEED("sluice generate dwi --shape 32,20,8 -o other.h5");
    ASSERT_REFUSED(2, "sluice track dwi.h5 -o out.h5", "dwi.h5", "sluice fibres");
    ASSERT_REFUSED(2, "sluice track . -o out.h5", "folder", "sluice import");
    ASSERT_REFUSED(2, FEW "--stop other.h5:/mask", "stop mask", "32 x 20 x 8", "30 x 20 x 8");
    ASSERT_REFUSED(2, FEW "--waypoint dwi.h5:/nothing", "waypoint", "/nothing", "zero or NaN");
    ASSERT_REFUSED(2, FEW "--seeds dwi.h5:/corner", "/corner", "has a fibre");
    ASSERT_REFUSED(2, FEW "--targets dwi.h5:/corner", "target mask", "/corner", "wider mask");
    ASSERT_HAS(shell(FEW "--exclude dwi.h5:/corner && rm out.h5")->err, "warning", "/corner");
    ASSERT_REFUSED(2, FEW "--atlas dwi.h5:/corner --reach 0", "/corner", "--reach");
    ASSERT_REFUSED(2, FEW "--atlas fibres.h5:/fa", "/fa", "whole numbers");
    SUCCEED(FEW "--stop other.h5:/mask --resample");
}

static void no_file_is_lost(void) {
    prepare_folder();
    SUCCEED("echo earlier > t.tck");
    ASSERT_REFUSED(2, FEW "--tck t.tck", "t.tck", "--force");
    SUCCEED("ln fibres.h5 f.tck && ln dwi.h5 d.tck");
    ASSERT_REFUSED(2, FEW "--force --tck f.tck", "--tck", "fibres.h5");
    ASSERT_REFUSED(2, REGIONS "--force --tck ./d.tck", "--tck", "dwi.h5");
    ASSERT_REFUSED(2, "sluice track fibres.h5 -o o.tck --tck o.tck", "--tck o.tck", "same file");
    ASSERT_REFUSED(2, "sluice track fibres.h5 -o fibres.h5 --force", "fibres.h5");
    ASSERT_REFUSED(2, FEW "--force --tck t.tck --step 3", "step");
}

static void what_cannot_fit_is_refused_with_its_size(void) {
    prepare_folder();
    ASSERT_REFUSED(1, BARE "--samples 2000000000 --tck t.tck", "t.tck", "TiB", "--tck-samples");
    SUCCEED("sluice generate dwi --layout brain --shape 32,32,16 -o brain.h5");
    SUCCEED("sluice fibres brain.h5 --grad brain.b --mask brain.h5:/mask -o fibres.h5 --force");
    ASSERT_REFUSED(1, "ulimit -f 6000; " BARE "--samples 1000", "out.h5", "entries", "MiB",
                   "--seeds");
    SUCCEED("ulimit -f 6000; " FEW);
}

static void the_budget_that_is_named_works(void) {
    static const char *const calls[] = {FEW "--tck t.tck", REGIONS "--by passage"};
    enter_empty_folder();
    SUCCEED("sluice generate dwi --directions 6 -o dwi.h5");
    SUCCEED("sluice fibres dwi.h5 --grad dwi.b --mask dwi.h5:/mask -o fibres.h5");
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
        SUCCEED("%s --force $(%s --force --host-memory 512K 2>&1 | "
                "grep -o -e '--host-memory [0-9]*M' || echo --unnamed)",
                calls[i], calls[i]);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(wrong_options_are_named),
        TEST_CASE(wrong_inputs_are_named),
        TEST_CASE(no_file_is_lost),
        TEST_CASE(what_cannot_fit_is_refused_with_its_size),
        TEST_CASE(the_budget_that_is_named_works),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
