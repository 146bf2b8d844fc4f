/* `sluice parcellate` on both phantoms, and what it refuses. */
#include "checks.h"
#include "grids.h"

#include <math.h>

#define PARCELLATE "sluice parcellate --force -o out.h5 "

enum { MOST_LABELS = 40 };

static int64_t at(grid field, int64_t cell) {
    return llround(creal(field.values[cell]));
}

static double pairs_of(double count) {
    return count * (count - 1) / 2;
}

/* Hubert and Arabie's adjusted Rand index of out.h5 against a volume. */
static double agreement_with(grid truth) {
    grid labels = read_grid("out.h5", "/labels"), voxels = read_grid("out.h5", "/voxels");
    double both[MOST_LABELS][MOST_LABELS] = {{0}}, found[MOST_LABELS] = {0},
           planted[MOST_LABELS] = {0};
    for (int64_t row = 0; row < labels.cells; row++) {
        int64_t cell = 0;
        for (int axis = 0; axis < 3; axis++)
            cell += at(voxels, 3 * row + axis) * grid_stride(&truth, axis);
        int64_t label = at(labels, row), region = at(truth, cell);
        CU_ASSERT_FATAL(label < MOST_LABELS && region < MOST_LABELS);
        both[label][region]++;
        found[label]++;
        planted[region]++;
    }
    double shared = 0, in_found = 0, in_planted = 0;
    for (int i = 0; i < MOST_LABELS; i++) {
        in_found += pairs_of(found[i]);
        in_planted += pairs_of(planted[i]);
        for (int j = 0; j < MOST_LABELS; j++)
            shared += pairs_of(both[i][j]);
    }
    double chance = in_found * in_planted / pairs_of((double)labels.cells);
    return (shared - chance) / ((in_found + in_planted) / 2 - chance);
}

static void make_bold(const char *options) {
    SUCCEED("sluice generate bold --shape 14,16,12,100 --networks 4 --regions 8 %s --force "
            "-o bold.h5",
            options);
}

static void planted_regions_are_found_in_every_form(void) {
    static const char *const forms[] = {"--dense", "--top-k 40", "--density 0.1 --fisher-z",
                                        "--dense --order fortran"};
    enter_empty_folder();
    for (size_t i = 0; i < sizeof forms / sizeof forms[0]; i++) {
        make_bold(i == 3 ? "--order fortran" : "");
        SUCCEED("sluice correlate bold.h5 %s --force -o m.h5", forms[i]);
        json_t *said = SUCCEED_AS_JSON(PARCELLATE "m.h5 --parcels 8 --json");
        CU_ASSERT(has_fields(said, "{'parcels': 8, 'parts': 1, 'island_voxels': 0}"));
        CU_ASSERT(real_field(said, "homogeneity") > real_field(said, "overall_homogeneity") + 0.2);
        CU_ASSERT(integer_field(said, "largest_parcel") <
                  2 * integer_field(said, "smallest_parcel"));
        grid truth = read_grid("bold.h5", "/atlas");
        CU_ASSERT(agreement_with(i == 3 ? reversed(truth) : truth) > 0.97);
    }
}

static void a_group_is_better_than_a_subject(void) {
    enter_empty_folder();
    for (int seed = 0; seed < 4; seed++) {
        char options[32];
        snprintf(options, sizeof options, "--noise 2.5 --seed %d", seed);
        make_bold(options);
        SUCCEED("sluice correlate bold.h5 --density 0.2 -o m%d.h5", seed);
    }
    grid truth = read_grid("bold.h5", "/atlas");
    SUCCEED(PARCELLATE "m0.h5 --parcels 8 --smooth 0");
    double alone = agreement_with(truth);
    SUCCEED(PARCELLATE "m?.h5 --parcels 8 --smooth 0");
    CU_ASSERT(agreement_with(truth) > alone + 0.15);
    grid labels = read_grid("out.h5", "/labels");
    SUCCEED(PARCELLATE "m3.h5 m1.h5:/matrix m2.h5 m0.h5 --parcels 8 --host-memory 4M %s",
            "--device-memory 2M --smooth 0");
    CU_ASSERT(relative_difference(read_grid("out.h5", "/labels"), labels) == 0);
}

static void parcels_are_an_atlas(void) {
    enter_empty_folder();
    make_bold("");
    SUCCEED("sluice correlate bold.h5 --top-k 40 -o m.h5");
    SUCCEED(PARCELLATE "m.h5 --parcels 11 --report out.html --trace out.json");
    SUCCEED("grep -q divide_voxels out.json");
    CU_ASSERT_STRING_EQUAL(SUCCEED("grep -c '/labels at' out.html"), "9\n");
    CU_ASSERT_STRING_EQUAL(SUCCEED("grep -o 'hsl([^)]*' out.html | sort -u | wc -l"), "11\n");
    SUCCEED("sluice export out.h5 -o atlas.nii.gz");
    ASSERT_HAS(SUCCEED("sluice correlate bold.h5 --atlas atlas.nii.gz -o a.h5"),
               "14 x 16 x 12, i32", "11 of 11 kept");
    SUCCEED("sluice correlate bold.h5 --atlas out.h5 -o b.h5");
    CU_ASSERT(relative_difference(read_grid("a.h5", "/matrix"), read_grid("b.h5", "/matrix")) == 0);
}

static void parcels_of_streamlines_are_an_atlas(void) {
    enter_empty_folder();
    SUCCEED("sluice generate dwi -o dwi.h5");
    SUCCEED("sluice fibres dwi.h5 --grad dwi.b --mask dwi.h5:/mask -o fibres.h5");
    SUCCEED("sluice track fibres.h5 --samples 10 -o m.h5");
    ASSERT_HAS(SUCCEED(PARCELLATE "m.h5 --parcels 9"), "in 6 parts", "8 sweeps");
    SUCCEED("sluice export out.h5 -o atlas.nii");
    SUCCEED("sluice track fibres.h5 --atlas atlas.nii --samples 2 -o a.h5");
    SUCCEED("sluice track fibres.h5 --atlas out.h5 --samples 2 -o b.h5");
    grid regions = read_grid("a.h5", "/matrix");
    CU_ASSERT(regions.shape[0] == 9);
    CU_ASSERT(relative_difference(read_grid("b.h5", "/matrix"), regions) == 0);
    SUCCEED("sluice track fibres.h5 --targets dwi.h5:/atlas --samples 9 -o fewer_targets.h5");
    ASSERT_HAS(SUCCEED(PARCELLATE "m.h5 fewer_targets.h5 --parcels 9"), "9, of ");
    SUCCEED("sluice track fibres.h5 --seeds dwi.h5:/atlas --samples 2 -o ends.h5");
    ASSERT_REFUSED(2, PARCELLATE "ends.h5 --parcels 2", "parts that share no face", "more parcels");
    ASSERT_REFUSED(2, PARCELLATE "m.h5 ends.h5 --parcels 9", "ends.h5 does not have the rows");
}

static void wrong_calls_are_refused(void) {
    enter_empty_folder();
    SUCCEED("sluice generate bold --shape 9,8,6,40 --networks 3 -o wide.h5");
    SUCCEED("sluice generate bold --shape 8,8,6,40 --networks 3 -o bold.h5");
    SUCCEED("sluice generate bold --voxels 50 --frames 40 --networks 3 -o rows.h5");
    SUCCEED("for f in wide bold rows; do sluice correlate $f.h5 --top-k 5 -o m_$f.h5; done");
    SUCCEED("sluice correlate bold.h5 --atlas bold.h5:/atlas -o regions.h5");
    SUCCEED("sluice correlate bold.h5 --threshold 0.999 -o empty.h5");
    SUCCEED("sluice correlate bold.h5 --dense --measure spearman -o ranks.h5");
    SUCCEED("sluice correlate bold.h5 --dense --measure covariance -o products.h5");
    ASSERT_REFUSED(2, PARCELLATE "products.h5 --parcels 2", "products.h5 holds covariances");
    ASSERT_REFUSED(2, PARCELLATE "--parcels 2", "outputs of sluice track");
    ASSERT_REFUSED(2, PARCELLATE "m_bold.h5", "--parcels is missing");
    ASSERT_REFUSED(2, PARCELLATE "m_bold.h5 --parcels 0", "--parcels is '0'");
    ASSERT_REFUSED(2, PARCELLATE "m_bold.h5 --parcels 999", "999", "m_bold.h5 has only");
    ASSERT_REFUSED(2, PARCELLATE "bold.h5 --parcels 2", "bold.h5 has no /matrix");
    ASSERT_REFUSED(2, PARCELLATE "regions.h5 --parcels 2", "are regions", "without --atlas");
    ASSERT_REFUSED(2, PARCELLATE "m_rows.h5 --parcels 2", "m_rows.h5", "/voxels");
    ASSERT_REFUSED(2, PARCELLATE "empty.h5 --parcels 2", "only 0 of", "keep more");
    ASSERT_REFUSED(2, PARCELLATE "m_bold.h5 m_wide.h5 --parcels 2", "8 x 8 x 6", "9 x 8 x 6");
    ASSERT_REFUSED(2, PARCELLATE "m_bold.h5 ranks.h5 --parcels 2", "spearman in ranks.h5");
    ASSERT_REFUSED(2, "sluice parcellate m_bold.h5 --parcels 2 --force -o m_bold.h5", "input");
    ASSERT_HAS(SUCCEED(PARCELLATE "m_bold.h5 --parcels 1 --nested --smooth 0"), "1, of ",
               "0 sweeps");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(planted_regions_are_found_in_every_form),
        TEST_CASE(a_group_is_better_than_a_subject),
        TEST_CASE(parcels_are_an_atlas),
        TEST_CASE(parcels_of_streamlines_are_an_atlas),
        TEST_CASE(wrong_calls_are_refused),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
