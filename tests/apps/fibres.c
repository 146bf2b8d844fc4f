/* `sluice fibres` as a user calls it. */
#include "checks.h"

#include <string.h>

#define FIBRES "sluice fibres p.h5 --mask p.h5:/mask "
#define FSL "--bvals p.bvals --bvecs p.bvecs "
#define CALL FIBRES "-o out.h5 "

static void prepare_folder(void) {
    enter_empty_folder();
    SUCCEED("sluice generate dwi --shape 36,24,12 --directions 40 -o p.h5");
}

/* Its fractions and principal directions, as the files NAME.1.nii and NAME.2.nii. */
static void fit_as(const char *name, const char *options) {
    SUCCEED(FIBRES "%s -o %s.h5 --force && sluice export %s.h5:/fractions -o %s.1.nii --force && "
                   "sluice export %s.h5:/principal -o %s.2.nii --force",
            options, name, name, name, name, name);
}

static void expect_the_same(const char *options) {
    fit_as("other", options);
    SUCCEED("cmp clean.1.nii other.1.nii && cmp clean.2.nii other.2.nii");
}

static void tables_as_people_save_them(void) {
    static const char *const zeros[] = {"1.3", "5", "15", "19.5"};
    prepare_folder();
    fit_as("clean", FSL);
    for (size_t i = 0; i < sizeof zeros / sizeof *zeros; i++) {
        SUCCEED("awk '{$1 = %s} 1' p.bvals > b && awk '{$1 = \"%s\"} 1' p.bvecs > v", zeros[i],
                i % 2 ? "NaN" : "0");
        expect_the_same("--bvals b --bvecs v");
    }
    SUCCEED("awk '{for (i = 1; i <= NF; i++) r[i] = r[i] \" \" $i} "
            "END {for (i = 1; i <= NF; i++) print r[i]}' p.bvecs > v");
    expect_the_same("--bvals p.bvals --bvecs v");
}

static void budgets_and_tiles_change_nothing(void) {
    prepare_folder();
    fit_as("clean", FSL);
    expect_the_same(FSL "--tile 37");
    expect_the_same(FSL "--host-memory 3M");
    if (!strstr(tested_devices(), "cuda"))
        expect_the_same(FSL "--device-memory 64K");
}

static void results_may_exceed_the_budget(void) {
    enter_empty_folder();
    SUCCEED("sluice generate dwi --shape 60,40,40 --directions 6 -o p.h5");
    json_t *said = SUCCEED_AS_JSON("sluice fibres p.h5 " FSL
                                   "-o out.h5 --report r.html --json --host-memory 5M");
    CU_ASSERT(integer_field(said, "peak_host_bytes") <= 5 << 20);
    CU_ASSERT(integer_field(said, "voxels_fitted") > 95000);
}

static void the_summary_and_the_report(void) {
    prepare_folder();
    json_t *said = SUCCEED_AS_JSON(CALL "--grad p.b --json --report r.html");
    CU_ASSERT(has_fields(
        said, "{'directions': 40, 'tensor_volumes': 41, 'most_fibres': 3, 'unusable_voxels': 0}"));
    CU_ASSERT_EQUAL(integer_field(said, "voxels_fitted"), integer_field(said, "voxels"));
    ASSERT_HAS(SUCCEED("grep -o '<figcaption>[^<]*' r.html"), "Colour FA at i", "coronal",
               "Fibres at k");
    ASSERT_HAS(SUCCEED("sluice info out.h5"), "/md", "/s0", "/dispersions", "36 x 24 x 12 x 3 x 3");
    ASSERT_HAS(SUCCEED(CALL FSL "--force --fibres 1"), "two in 0, three in 0");
    SUCCEED("sluice generate dwi --shape 36,24,12 --directions 24 -o p.h5 --force");
    ASSERT_HAS(SUCCEED(CALL FSL "--force"), "three in 0", "at most 2", "24 directions are too few");
}

static void wrong_calls_are_refused(void) {
    prepare_folder();
    SUCCEED("awk '{$8 *= 0.7} 1' p.bvecs > short && awk '{$1 = 2000} 1' p.bvals > none && "
            "awk '{$1 = NR == 1} 1' p.bvecs > whole && "
            "awk '{for (i = 2; i <= NF; i++) $i = NR == 1 ? cos(i) : NR == 2 ? sin(i) : 0} 1' "
            "p.bvecs > flat && "
            "sluice generate dwi --shape 36,24,13 --directions 6 -o q.h5");
    ASSERT_REFUSED(2, CALL "--bvals p.bvals --bvecs short", "short", "volume 7", "0.7");
    ASSERT_REFUSED(2, CALL "--bvals none --bvecs whole", "none", "b = 0");
    ASSERT_REFUSED(2, CALL "--bvals p.bvals --bvecs flat", "flat", "one plane");
    ASSERT_REFUSED(2, CALL "--grad q.b", "q.b", "41");
    ASSERT_REFUSED(2, CALL "--bvals p.bvals", "--bvecs is missing");
    ASSERT_REFUSED(2, CALL FSL "--grad p.b", "one form");
    ASSERT_REFUSED(2, CALL FSL "--fibres 4", "--fibres", "'4'");
    ASSERT_REFUSED(2, CALL FSL "--mask q.h5:/mask", "--mask is given twice");
    ASSERT_REFUSED(2, "sluice fibres p.h5 -o out.h5 --mask q.h5:/mask " FSL, "36 x 24 x 13");
    ASSERT_REFUSED(2, "sluice fibres p.h5 -o out.h5 --resample " FSL, "needs --mask");
    ASSERT_REFUSED(2, "sluice fibres p.h5:/mask -o out.h5 " FSL, "p.h5:/mask");
    ASSERT_REFUSED(2, "sluice fibres -o out.h5 " FSL, "give the diffusion image");
    ASSERT_REFUSED(2, FIBRES FSL "--force -o p.bvals", "p.bvals");
    ASSERT_REFUSED(2, CALL FSL "--force --report p.bvecs", "p.bvecs");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(tables_as_people_save_them), TEST_CASE(budgets_and_tiles_change_nothing),
        TEST_CASE(results_may_exceed_the_budget), TEST_CASE(the_summary_and_the_report),
        TEST_CASE(wrong_calls_are_refused)};
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
