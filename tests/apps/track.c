/* `sluice track` on the diffusion phantom. */
#include "checks.h"
#include "grids.h"

#include <math.h>
#include <string.h>

#define TRACK "sluice track fibres.h5 --force --json "

static void fit_phantom(const char *options) {
    enter_empty_folder();
    SUCCEED("sluice generate dwi %s -o dwi.h5", options);
    SUCCEED("sluice fibres dwi.h5 --grad dwi.b --mask dwi.h5:/mask -o fibres.h5");
}

static double at(grid field, int64_t cell) {
    return creal(field.values[cell]);
}

static double sum_of(grid field) {
    double sum = 0;
    for (int64_t cell = 0; cell < field.cells; cell++)
        sum += at(field, cell);
    return sum;
}

/* The weakest true connection over the strongest false one. Bundle b joins the labels 2b + 1 and
 * 2b + 2. */
static double lead_of_truth(const char *options) {
    json_t *said =
        SUCCEED_AS_JSON(TRACK "--samples 40 --atlas dwi.h5:/atlas %s -o out.h5", options);
    grid matrix = read_grid("out.h5", "/matrix");
    int64_t regions = read_grid("out.h5", "/labels").cells;
    CU_ASSERT_EQUAL_FATAL(regions, 22);
    double weakest_true = INFINITY, strongest_false = 0;
    for (int64_t a = 0; a < regions; a++)
        for (int64_t b = 0; b < a; b++) {
            double count = at(matrix, a * regions + b);
            CU_ASSERT(count == at(matrix, b * regions + a));
            if (a / 2 == b / 2)
                weakest_true = fmin(weakest_true, count);
            else
                strongest_false = fmax(strongest_false, count);
        }
    CU_ASSERT_EQUAL(integer_field(said, "streamlines"), 40 * integer_field(said, "seeds"));
    return weakest_true / strongest_false;
}

static void true_connections_are_the_strongest(void) {
    static const char *const subjects[] = {"--seed 0", "--seed 1", "--seed 2"};
    for (size_t i = 0; i < sizeof subjects / sizeof *subjects; i++) {
        fit_phantom(subjects[i]);
        CU_ASSERT(lead_of_truth("") > 1);
        CU_ASSERT(lead_of_truth("--max-angle 45") > 10);
    }
}

static bool has_same(const char *first, const char *second, const char *path) {
    return relative_difference(read_grid(first, path), read_grid(second, path)) == 0;
}

static bool has_same_counts(const char *first, const char *second) {
    return has_same(first, second, "/matrix/indptr") && has_same(first, second, "/matrix/data") &&
           has_same(first, second, "/matrix/indices") && has_same(first, second, "/visits");
}

static void one_seed_gives_one_matrix(void) {
    const char *const settings[] = {
        "", "--tile 7", "--streams 0 --threads 1",
        strstr(tested_devices(), "cuda") ? grid_budgets() : "--host-memory 4M --device-memory 2M"};
    fit_phantom("--shape 30,20,8");
    SUCCEED(TRACK "--samples 40 --seed 5 --devices cpu --tck a.tck -o a.h5");
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        SUCCEED(TRACK "--samples 40 --seed 5 %s --tck b.tck -o b.h5", settings[i]);
        CU_ASSERT(has_same_counts("a.h5", "b.h5"));
        SUCCEED("cmp a.tck b.tck");
    }
    SUCCEED(TRACK "--samples 40 --seed 6 -o b.h5");
    CU_ASSERT_FALSE(has_same_counts("a.h5", "b.h5"));
}

static grid write_label_mask(const char *path, grid atlas, int label) {
    grid mask = GRID(atlas.shape[0], atlas.shape[1], atlas.shape[2]);
    for (int64_t cell = 0; cell < mask.cells; cell++)
        mask.values[cell] = at(atlas, cell) == label;
    write_grid("dwi.h5", path, mask);
    return mask;
}

static int64_t accepted(const char *options) {
    return integer_field(
        SUCCEED_AS_JSON(TRACK "--samples 50 --seeds dwi.h5:/start %s -o out.h5", options),
        "accepted_streamlines");
}

static void masks_choose_rows_columns_and_streamlines(void) {
    fit_phantom("--shape 45,30,8");
    grid atlas = read_grid("dwi.h5", "/atlas");
    grid start = write_label_mask("/start", atlas, 1), end = write_label_mask("/end", atlas, 2);
    write_label_mask("/elsewhere", atlas, 3);
    int64_t all = accepted("--targets dwi.h5:/end");
    CU_ASSERT(all == 50 * (int64_t)sum_of(start));
    CU_ASSERT(read_grid("out.h5", "/voxels").cells == 3 * (int64_t)sum_of(start));
    CU_ASSERT(read_grid("out.h5", "/target_voxels").cells == 3 * (int64_t)sum_of(end));
    double visits_to_end = sum_of(read_grid("out.h5", "/matrix/data"));

    int64_t through = accepted("--waypoint dwi.h5:/end --waypoint dwi.h5:/start");
    CU_ASSERT(through > all / 2 && (double)through < visits_to_end);
    CU_ASSERT_EQUAL(accepted("--exclude dwi.h5:/end"), all - through);
    CU_ASSERT_EQUAL(accepted("--stop dwi.h5:/end --targets dwi.h5:/end"), all);
    CU_ASSERT(sum_of(read_grid("out.h5", "/matrix/data")) == (double)through);

    const outcome *none = shell("sluice track fibres.h5 --samples 5 --seeds dwi.h5:/start "
                                "--waypoint dwi.h5:/elsewhere -o none.h5 --report none.html");
    CU_ASSERT_EQUAL(none->status, 0);
    ASSERT_HAS(none->out, " 0 accepted");
    ASSERT_HAS(none->err, "no streamline was accepted", "--waypoint");
    CU_ASSERT(sum_of(read_grid("none.h5", "/matrix/indptr")) == 0);
}

static double mean_length(const char *options) {
    return real_field(SUCCEED_AS_JSON(TRACK "--samples 10 %s -o out.h5", options), "mean_length");
}

static void limits_change_the_lengths(void) {
    fit_phantom("--shape 30,20,8");
    double usual = mean_length("");
    CU_ASSERT(usual > 8 && mean_length("--max-length 5") <= 5);
    CU_ASSERT(mean_length("--min-length 15") >= 15);
    CU_ASSERT(mean_length("--max-angle 2") < usual / 2);
    CU_ASSERT(mean_length("--min-fraction 1") != usual);
    CU_ASSERT(has_fields(SUCCEED_AS_JSON(TRACK "--samples 1 --step 1.5 -o out.h5"),
                         "{'step': 1.5, 'min_fraction': 0.01, 'seeds_without_fibre': 0}"));
}

static void the_report_has_the_matrix_and_the_visits(void) {
    fit_phantom("--shape 30,20,8");
    SUCCEED(TRACK "--samples 5 -o out.h5 --report voxels.html");
    SUCCEED(TRACK "--samples 5 --atlas dwi.h5:/atlas -o out.h5 --report regions.html");
    CU_ASSERT_STRING_EQUAL(SUCCEED("grep -c '<h2>Matrix\\|log10 of /visits at' *.html"),
                           "regions.html:4\nvoxels.html:4\n");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(true_connections_are_the_strongest),        TEST_CASE(one_seed_gives_one_matrix),
        TEST_CASE(masks_choose_rows_columns_and_streamlines), TEST_CASE(limits_change_the_lengths),
        TEST_CASE(the_report_has_the_matrix_and_the_visits),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
