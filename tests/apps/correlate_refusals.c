/* What `sluice correlate` and `sluice states` refuse to do, to read, and to replace. */
#include "checks.h"
#include "matrices.h"

#include <math.h>

#define BARE "sluice correlate bold.h5 -o out.h5 "
#define GRAPH BARE "--threshold 0.5 "
#define REGIONS BARE "--atlas bold.h5:/atlas "
#define TABLE "sluice correlate t.csv -o out.h5 "

static void prepare_folder(void) {
    enter_empty_folder();
    SUCCEED("sluice generate bold --shape 8,8,6,40 --networks 3 --regions 6 --confounds c.tsv "
            "-o bold.h5");
    SUCCEED("printf 'a,b,c\\n1,2,4\\n2,1,3\\n5,3,1\\n3,7,2\\n4,4,9\\n' > t.csv");
}

static void wrong_values_are_named(void) {
    prepare_folder();
    ASSERT_REFUSED(2, "sluice correlate --dense -o out.h5", "give the input");
    ASSERT_REFUSED(2, BARE, "nothing to compute", "--threshold");
    ASSERT_REFUSED(2, BARE "--threshold 0,5", "'0,5'");
    ASSERT_REFUSED(2, BARE "--threshold 1.2 --fisher-z", "1.2", "as r");
    ASSERT_REFUSED(2, BARE "--threshold -0.3 --absolute", "-0.3", "give 0.3");
    ASSERT_REFUSED(2, BARE "--density 5", "'5'", "0.05");
    ASSERT_REFUSED(2, BARE "--top-k 0", "--top-k is '0'");
    ASSERT_REFUSED(2, GRAPH "--band 0.1,0.01", "'0.1,0.01'", "rising");
    ASSERT_REFUSED(2, GRAPH "--high-pass 0.1 --low-pass 0.01", "swap");
    ASSERT_REFUSED(2, GRAPH "--low-pass 0.3", "0.3 Hz", "TR of 2 s", "bold.h5");
    ASSERT_REFUSED(2, GRAPH "--detrend 2", "--detrend=2");
    ASSERT_REFUSED(2, GRAPH "--detrend=39", "bold.h5", "degrees of freedom");
    ASSERT_REFUSED(2, GRAPH "--measure kendall", "'kendall'", "spearman");
    ASSERT_REFUSED(2, GRAPH "--window 41", "41", "bold.h5 has only 40");
    ASSERT_REFUSED(2, GRAPH "--seed 4,4,3", "'4,4,3'", "--seed-voxel");
    ASSERT_REFUSED(2, GRAPH "--seed-voxel 4,4.5,3", "'4,4.5,3'");
    ASSERT_REFUSED(2, GRAPH "--seed-mm 0,0,0,-1", "'0,0,0,-1'");
    ASSERT_REFUSED(2, GRAPH "--threshold 0.6", "twice", "'0.6'");
}

static void options_that_would_do_nothing_are_refused(void) {
    prepare_folder();
    ASSERT_REFUSED(2, GRAPH "--regress motion6", "--regress needs --confounds");
    ASSERT_REFUSED(2, GRAPH "--fd-limit 0.5", "--fd-limit needs --confounds");
    ASSERT_REFUSED(2, GRAPH "--drop-non-steady", "--drop-non-steady needs --confounds");
    ASSERT_REFUSED(2, GRAPH "--confounds c.tsv", "c.tsv", "--regress", "motion6");
    ASSERT_REFUSED(2, GRAPH "--confounds c.tsv --regress none", "c.tsv", "no column");
    ASSERT_REFUSED(2, GRAPH "--resample", "--resample needs");
    ASSERT_REFUSED(2, GRAPH "--tr 2", "--tr", "a filter or to windows");
    ASSERT_REFUSED(2, GRAPH "--high-pass 0.01", "would remove nothing", "0.0125 Hz");
    ASSERT_REFUSED(2, GRAPH "--step 2", "--step needs --window");
    ASSERT_REFUSED(2, GRAPH "--keep-matrix", "--keep-matrix needs --degree");
    ASSERT_REFUSED(2, GRAPH "--seed 1", "--seed needs --states");
    ASSERT_REFUSED(2, GRAPH "--header no", "--header is for tables");
    ASSERT_REFUSED(2, BARE "--dense --absolute", "--absolute needs");
    ASSERT_REFUSED(2, BARE "--centrality --fisher-z", "--fisher-z does not change");
    ASSERT_REFUSED(2, BARE "--centrality --window 10 --variability", "--variability needs");
    ASSERT_REFUSED(2, REGIONS "--shrinkage 0.1", "--measure partial");
    ASSERT_REFUSED(2, TABLE "--mask bold.h5:/mask", "--mask is for images", "t.csv");
}

static void options_that_clash_are_refused(void) {
    prepare_folder();
    ASSERT_REFUSED(2, GRAPH "--dense", "--threshold and --dense");
    ASSERT_REFUSED(2, REGIONS "--top-k 3", "--top-k and --atlas");
    ASSERT_REFUSED(2, GRAPH "--band 0.01,0.1 --low-pass 0.2", "--band and --low-pass");
    ASSERT_REFUSED(2, BARE "--top-k 3 --degree", "--threshold or --density");
    ASSERT_REFUSED(2, GRAPH "--measure covariance --fisher-z", "--fisher-z", "covariance");
    ASSERT_REFUSED(2, BARE "--dense --measure partial", "by region", "--atlas");
    ASSERT_REFUSED(2, GRAPH "--window 10 --states 2", "--states", "--atlas");
    ASSERT_REFUSED(2, BARE "--regions", "2-D dataset");
    ASSERT_REFUSED(2, BARE "--seed-label 1", "needs --atlas");
}

static void inputs_that_do_not_match_are_refused(void) {
    prepare_folder();
    SUCCEED("sluice generate bold --shape 8,8,7,30 --networks 3 --regions 6 --tr 1 -o other.h5");
    SUCCEED("sluice generate bold --shape 8,8,6,30 --networks 3 --regions 6 --tr 1 -o fast.h5");
    SUCCEED("sed 1s/b/x/ t.csv > u.csv");
    ASSERT_REFUSED(2, GRAPH "other.h5", "other.h5", "8 x 8 x 7", "8 x 8 x 6");
    ASSERT_REFUSED(2, GRAPH "--mask other.h5:/mask", "8 x 8 x 7", "8 x 8 x 6", "--resample");
    ASSERT_REFUSED(2, GRAPH "fast.h5 --window 10", "2 s in bold.h5", "1 s in fast.h5");
    ASSERT_REFUSED(2, GRAPH "fast.h5 --detrend=29", "fast.h5: run 2", "degrees of freedom");
    ASSERT_REFUSED(2, GRAPH "c.tsv", "c.tsv", "after --confounds");
    ASSERT_REFUSED(2, GRAPH "fast.h5 --confounds c.tsv", "once for each run");
    ASSERT_REFUSED(2, TABLE "--confounds c.tsv --regress motion6", "c.tsv", "40", "5");
    ASSERT_REFUSED(2, GRAPH "--confounds c.tsv --regress trans_q", "trans_q", "c.tsv");
    ASSERT_REFUSED(2, TABLE "u.csv", "u.csv has the region 'x' where t.csv has 'b'");
    ASSERT_REFUSED(2, TABLE "--band 0.01,0.1", "t.csv", "--tr");
    ASSERT_REFUSED(2, TABLE "--seed-label d", "--seed-label d", "t.csv", "1 to 3");
    ASSERT_REFUSED(2, GRAPH "--seed-voxel 0,0,0", "--seed-voxel 0,0,0");
    ASSERT_REFUSED(2, REGIONS "--window 38 --states 4", "--states", "3 windows");
}

static void a_frame_of_nan_is_no_matrix_of_zeros(void) {
    enter_empty_folder();
    const double values[] = {1, NAN, 2, 5, 3, NAN, 1, 4};
    WRITE_MATRIX("bold.h5", 2, 4, .values = values);
    WRITE_MATRIX("atlas.h5", 2, 1, .is_vector = true, .values = (const double[]){1, 2});
    ASSERT_REFUSED(2, GRAPH, "bold.h5", "has a NaN");
    ASSERT_REFUSED(2, BARE "--regions", "bold.h5", "has a NaN");
    ASSERT_REFUSED(2, BARE "--atlas atlas.h5", "within the atlas", "has a NaN");
}

static void no_input_is_replaced(void) {
    prepare_folder();
    SUCCEED("cp bold.h5 m.h5");
    ASSERT_REFUSED(2, "sluice correlate bold.h5 --dense --force -o bold.h5", "never changed");
    ASSERT_REFUSED(2, "sluice correlate t.csv --force -o t.csv", "never changed");
    ASSERT_REFUSED(2, "sluice correlate t.csv -o matrix.CSV", "would hold HDF5", "sluice export");
    ASSERT_REFUSED(2, GRAPH "--mask m.h5:/mask --force --report m.h5", "--report", "never changed");
    ASSERT_REFUSED(2, GRAPH "--seed-mask m.h5:/mask --force --report m.h5", "never changed");
    ASSERT_REFUSED(2, GRAPH "--confounds c.tsv --regress motion6 --force --trace c.tsv", "--trace",
                   "never changed");
    SUCCEED(REGIONS "--window 10");
    ASSERT_REFUSED(2, "sluice states out.h5 --states 2 --force -o out.h5", "never changed");
}

static void results_past_the_room_are_refused_with_their_size(void) {
    enter_empty_folder();
    SUCCEED("sluice generate bold --voxels 4000 --frames 40 -o bold.h5");
#define LIMITED "ulimit -f 16000; sluice correlate bold.h5:/bold -o out.h5 "
    ASSERT_REFUSED(1, LIMITED "--dense", "dense", "out.h5 needs 61.3 MiB");
    ASSERT_REFUSED(1, LIMITED "--top-k 1000", "4000000 edges", "30.8 MiB");
    ASSERT_REFUSED(1, LIMITED "--density 0.5", "3999000 edges");
    ASSERT_REFUSED(1, LIMITED "--threshold -0.5", "would keep about", "MiB");
    ASSERT_REFUSED(1, LIMITED "--threshold 0.8 --window 4", "would keep about");
    CU_ASSERT(integer_field(SUCCEED_AS_JSON(LIMITED "--threshold 0.8 --json"), "edges") > 0);
    SUCCEED(LIMITED "--threshold -0.5 --degree --force");
}

static void assert_subject_refused(const char *options, const char *words) {
    SUCCEED("sluice correlate %s -o b.h5 --force", options);
    ASSERT_REFUSED(2, "sluice states a.h5 b.h5 --states 2 -o out.h5", "b.h5", words);
}

static void a_cohort_must_be_alike(void) {
    prepare_folder();
#define ALIKE "bold.h5 --atlas bold.h5:/atlas --window 10 "
    SUCCEED("sluice correlate " ALIKE "-o a.h5 && ln a.h5 link.h5");
    assert_subject_refused(ALIKE "--fisher-z", "as Fisher z");
    assert_subject_refused(ALIKE "--measure spearman", "spearman");
    assert_subject_refused(ALIKE "--step 2", "step 2");
    assert_subject_refused(ALIKE "--taper hann", "taper hann");
    assert_subject_refused(ALIKE "--tr 1", "TR is 1 s");
    assert_subject_refused("bold.h5 --atlas bold.h5:/atlas --window 12", "12 frames");
    assert_subject_refused("bold.h5 --atlas bold.h5:/truth/networks --window 10", "3 regions");
    assert_subject_refused("bold.h5 --atlas bold.h5:/atlas", "--window");
    ASSERT_REFUSED(2, "sluice states a.h5 link.h5 --states 2 -o out.h5", "each subject once");
    ASSERT_REFUSED(2, "sluice states a.h5 -o out.h5", "--states is missing");
    ASSERT_REFUSED(2, "sluice states --states 2 -o out.h5", "each subject's output");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(wrong_values_are_named),
        TEST_CASE(options_that_would_do_nothing_are_refused),
        TEST_CASE(options_that_clash_are_refused),
        TEST_CASE(inputs_that_do_not_match_are_refused),
        TEST_CASE(a_frame_of_nan_is_no_matrix_of_zeros),
        TEST_CASE(no_input_is_replaced),
        TEST_CASE(results_past_the_room_are_refused_with_their_size),
        TEST_CASE(a_cohort_must_be_alike),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
