/* What `sluice poisson` refuses to read, and to replace. */
#include "checks.h"
#include "grids.h"

#include <math.h>

#define BARE "sluice poisson f.h5 -o u.h5 "
#define POISSON BARE "--bc pp,dn,dd "

static void prepare_folder(void) {
    enter_empty_folder();
    write_grid("f.h5", "/f", randomised(GRID(4, 5, 6), -1, 1));
    write_grid("f.h5", "/x", randomised(GRID(6), 1, 2));
}

static void wrong_letters_and_numbers_are_named(void) {
    prepare_folder();
    ASSERT_REFUSED(2, BARE, "--bc is missing");
    ASSERT_REFUSED(2, BARE "--bc dd", "'dd'", "pp,dn,nn");
    ASSERT_REFUSED(2, BARE "--bc d,d,d", "'d,d,d'", "two letters");
    ASSERT_REFUSED(2, BARE "--bc dd,dd,dx", "'dd,dd,dx'");
    ASSERT_REFUSED(2, BARE "--bc dd,dd,dd,dd", "'dd,dd,dd,dd'");
    ASSERT_REFUSED(2, BARE "--bc dd,pn,dd", "axis 1");
    ASSERT_REFUSED(2, BARE "--bc dd,dd", "--bc dd,dd", "/f  4 x 5 x 6");
    ASSERT_REFUSED(2, POISSON "--spacing 1,2", "2 numbers", "3 axes");
    ASSERT_REFUSED(2, POISSON "--spacing 1,0,1", "'1,0,1'", "above 0");
    ASSERT_REFUSED(2, POISSON "--spacing 1, 2, 3", "'1,'");
    ASSERT_REFUSED(2, POISSON "--shift -1", "--shift", "'-1'");
    ASSERT_REFUSED(2, POISSON "--tol 0", "--tol", "'0'");
    ASSERT_REFUSED(2, POISSON "--max-cycles 0", "--max-cycles", "'0'");
    ASSERT_REFUSED(2, POISSON "--method fft --mask f.h5", "f.h5:/f", "--method multigrid");
}

static void wrong_boundary_values_are_named(void) {
    prepare_folder();
    ASSERT_REFUSED(2, POISSON "--boundary x:low=1", "'x:low=1'", "0:low=1.5");
    ASSERT_REFUSED(2, POISSON "--boundary 1:top=1", "'1:top=1'");
    ASSERT_REFUSED(2, POISSON "--boundary 1:low=", "'1:low='");
    ASSERT_REFUSED(2, POISSON "--boundary 1:low=nan", "'nan'", "finite");
    ASSERT_REFUSED(2, POISSON "--boundary 1:low=1,5", "--boundary", "'1,5'", "number");
    ASSERT_REFUSED(2, POISSON "--boundary 0:low=1", "0:low", "periodic");
    ASSERT_REFUSED(2, POISSON "--boundary 1:low=1 --boundary 1:low=2", "1:low twice");
    ASSERT_REFUSED(2, BARE "--bc dd,dd --boundary 2:low=1", "axis 2");
}

static void mismatched_shapes_are_shown(void) {
    prepare_folder();
    write_grid("a.h5", "/volume", GRID(6, 5, 4));
    write_grid("a.h5", "/plane", GRID(4, 5));
    ASSERT_REFUSED(2, POISSON "--coefficient a.h5", "k (a.h5:/volume) is 6 x 5 x 4",
                   "be 4 x 5 x 6");
    ASSERT_REFUSED(2, POISSON "--mask a.h5:/plane", "mask", "a.h5:/plane is 2-D");
    ASSERT_REFUSED(2, POISSON "--boundary 1:high=a.h5", "boundary 1:high (a.h5:/plane)",
                   "be 4 x 6");
    ASSERT_REFUSED(2, POISSON "--widths f.h5", "widths (f.h5:/x) is 6", "be 4");
}

static void bad_values_are_placed(void) {
    prepare_folder();
    grid values = randomised(GRID(4, 5, 6), 1, 2), widths = randomised(GRID(4), 1, 2);
    values.values[(2 * 5 + 3) * 6 + 4] = widths.values[3] = -7;
    write_grid("k.h5", "/k", values);
    write_grid("w.h5", "/w", widths);
    values.values[(2 * 5 + 3) * 6 + 4] = NAN;
    write_grid("nan.h5", "/n", values);
    ASSERT_REFUSED(2, POISSON "--coefficient k.h5", "k.h5:/k", "-7", "2, 3, 4");
    grid face = GRID(4, 6);
    face.values[3 * 6 + 1] = INFINITY;
    write_grid("g.h5", "/g", face);
    ASSERT_REFUSED(2, POISSON "--boundary 1:high=g.h5", "g.h5:/g", "inf", "3, 1");
    ASSERT_REFUSED(2, POISSON "--mask nan.h5", "nan.h5:/n", "2, 3, 4");
    ASSERT_REFUSED(2, POISSON "--widths w.h5", "w.h5:/w", "-7");
    ASSERT_REFUSED(2, "sluice poisson nan.h5 --bc dd,dd,dd -o u.h5", "nan.h5:/n", "2, 3, 4");
    ASSERT_REFUSED(2, POISSON "--method multigrid --guess nan.h5", "nan.h5:/n", "2, 3, 4");
}

static void xdmf_file_replaces_nothing_unasked(void) {
    prepare_folder();
    SUCCEED("echo mine > u.xdmf && cp f.h5 v.xdmf");
    ASSERT_REFUSED(2, POISSON, "u.xdmf", "--force");
    ASSERT_REFUSED(2, POISSON "--force --report u.xdmf", "u.xdmf", "same file");
    ASSERT_REFUSED(2, "sluice poisson v.xdmf --bc dd,dd,dd -o v.h5 --force", "v.xdmf", "input");
    ASSERT_HAS(SUCCEED(POISSON "--force && cat u.xdmf"), "u.xdmf", ">./u.h5:/u<");
    SUCCEED("rm u.h5 && " POISSON);
    ASSERT_REFUSED(2, "sluice poisson f.h5 --bc dd,dd,dd -o u.hdf5", "u.xdmf", "--force");
}

static void xdmf_file_is_named_after_the_output(void) {
    prepare_folder();
    ASSERT_HAS(SUCCEED("mkdir out && " POISSON "-o 'out/<u&v>' && cat 'out/<u&v>.xdmf'"),
               ">./&#60;u&#38;v&#62;:/u<");
    ASSERT_HAS(SUCCEED(POISSON "-o 12:30.h5 --json 2>&1 && ! ls 12*.xdmf"), "warning", "colon",
               "\"xdmf\": null");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(wrong_letters_and_numbers_are_named),
        TEST_CASE(wrong_boundary_values_are_named),
        TEST_CASE(mismatched_shapes_are_shown),
        TEST_CASE(bad_values_are_placed),
        TEST_CASE(xdmf_file_replaces_nothing_unasked),
        TEST_CASE(xdmf_file_is_named_after_the_output),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
