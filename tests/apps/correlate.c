/* `sluice correlate` and `sluice states` on phantoms, and on rows that are constant or damaged. */
#include "checks.h"
#include "grids.h"

#include <math.h>
#include <string.h>

static int64_t whole(grid field, int64_t cell) {
    return (int64_t)creal(field.values[cell]);
}

static void planted_networks_are_the_strong_edges(void) {
    enter_empty_folder();
    SUCCEED("sluice generate bold --shape 12,12,8,400 --states 1 --drift 3 --motion 3 "
            "--confounds c.tsv -o bold.h5");
    json_t *said = SUCCEED_AS_JSON("sluice correlate bold.h5 --detrend=2 --confounds c.tsv "
                                   "--regress motion6 --threshold 0.3 --json -o out.h5");
    grid networks = read_grid("bold.h5", "/truth/networks"),
         voxels = read_grid("out.h5", "/voxels");
    grid indptr = read_grid("out.h5", "/matrix/indptr");
    grid indices = read_grid("out.h5", "/matrix/indices"), network = GRID(voxels.shape[0]);
    int64_t planted = 0, found = 0, sizes[9] = {0};
    for (int64_t row = 0; row < network.cells; row++) {
        int64_t cell = (whole(voxels, 3 * row) * 12 + whole(voxels, 3 * row + 1)) * 8 +
                       whole(voxels, 3 * row + 2);
        network.values[row] = networks.values[cell];
        planted += sizes[whole(network, row)]++;
    }
    for (int64_t row = 0; row < network.cells; row++)
        for (int64_t at = whole(indptr, row); at < whole(indptr, row + 1); at++)
            found += whole(network, row) == whole(network, whole(indices, at));
    CU_ASSERT(sizes[0] == 0 && 100 * found > 95 * planted && 100 * found > 99 * indices.cells);
    CU_ASSERT_EQUAL(integer_field(said, "edges"), indices.cells);
    CU_ASSERT_EQUAL(integer_field(said, "constant_voxels"), networks.cells - network.cells);
    CU_ASSERT(has_fields(said, "{'frames_kept': 400, 'regressors': 9, 'repetition_time': 2.0}"));
    json_t *phases = json_object_get(said, "phases");
    double seconds = real_field(phases, "prepare") + real_field(phases, "correlate") +
                     real_field(phases, "commit");
    CU_ASSERT_DOUBLE_EQUAL(seconds, real_field(said, "seconds"), 0.05);
}

static void an_image_may_be_larger_than_the_card(void) {
    enter_empty_folder();
    SUCCEED("sluice generate bold --shape 16,16,12,200 -o bold.h5");
    SUCCEED("sluice export bold.h5:/bold -o bold.nii.gz");
    SUCCEED("sluice correlate bold.h5 --centrality -o whole.h5");
    grid whole_map = read_grid("whole.h5", "/maps/centrality");
    const char *inputs[] = {"bold.h5", "bold.nii.gz", "bold.nii.gz --mask bold.h5:/mask"};
    for (int i = 0; i < 3; i++) {
        SUCCEED("sluice correlate %s --centrality --device-memory 2M --force -o out.h5", inputs[i]);
        CU_ASSERT(relative_difference(read_grid("out.h5", "/maps/centrality"), whole_map) < 1e-6);
    }
}

enum { SUBJECTS = 3, STATES = 3, FRAMES = 900, LENGTH = 40, STEP = 4 };
enum { WINDOWS = (FRAMES - LENGTH) / STEP + 1 };

/* Counts the windows that lie within one planted state, by that and by the state that was found. */
static void tally_windows(grid truth, grid sequence, int64_t first, int64_t tally[STATES][STATES]) {
    for (int64_t i = 0; i < WINDOWS; i++)
        if (whole(truth, i * STEP) == whole(truth, i * STEP + LENGTH - 1))
            tally[whole(truth, i * STEP)][whole(sequence, first + i)]++;
}

static void assert_recovered(int64_t tally[STATES][STATES]) {
    unsigned taken = 0;
    for (int planted = 0; planted < STATES; planted++) {
        const int64_t *row = tally[planted];
        for (int found = 0; found < STATES; found++)
            taken |= (unsigned)(10 * row[found] > 9 * (row[0] + row[1] + row[2])) << found;
    }
    CU_ASSERT_EQUAL(taken, 7);
}

static void assert_dwell_times(grid sequence) {
    grid occupancy = GRID(SUBJECTS, STATES), visits = GRID(SUBJECTS, STATES);
    grid seconds = GRID(SUBJECTS, STATES), transitions = GRID(SUBJECTS, STATES, STATES);
    for (int64_t i = 0; i < sequence.cells; i++) {
        int64_t subject = i / WINDOWS, state = whole(sequence, i);
        int64_t before = i % WINDOWS ? whole(sequence, i - 1) : -1;
        occupancy.values[subject * STATES + state] += 1.0 / WINDOWS;
        visits.values[subject * STATES + state] += state != before;
        if (before >= 0)
            transitions.values[(subject * STATES + before) * STATES + state] += 1;
    }
    for (int64_t i = 0; i < seconds.cells; i++)
        seconds.values[i] = occupancy.values[i] * WINDOWS / visits.values[i] * STEP * 0.5;
    CU_ASSERT(relative_difference(read_grid("out.h5", "/states/occupancy"), occupancy) < 1e-12);
    CU_ASSERT(relative_difference(read_grid("out.h5", "/states/dwell_seconds"), seconds) < 1e-12);
    CU_ASSERT(relative_difference(read_grid("out.h5", "/states/transitions"), transitions) == 0);
}

static void assert_exported_by_subject(grid sequence) {
    static const char call[] = "sluice export out.h5:/states/%s -o t.csv --force && cat t.csv";
    char last[64];
    snprintf(last, sizeof last, "\n2<b>.h5,%d,%d\n", WINDOWS - 1,
             (int)whole(sequence, sequence.cells - 1));
    ASSERT_HAS(SUCCEED(call, "sequence"), "subject,window,state\n0<b>.h5,0,", last);
    ASSERT_HAS(SUCCEED(call, "dwell"), "subject,dwell_0,dwell_1,dwell_2\n0<b>.h5,", "\n2<b>.h5,");
    grid counts = read_grid("out.h5", "/states/transitions");
    snprintf(last, sizeof last, "\n1<b>.h5,2,%d,%d,%d\n", (int)whole(counts, 15),
             (int)whole(counts, 16), (int)whole(counts, 17));
    ASSERT_HAS(SUCCEED(call, "transitions"), "subject,from,to_0,to_1,to_2\n", last);
}

static void planted_states_are_recovered_alone_and_in_a_cohort(void) {
    enter_empty_folder();
    int64_t together[STATES][STATES] = {0}, alone[STATES][STATES] = {0};
    grid truths[SUBJECTS];
    for (int i = 0; i < SUBJECTS; i++) {
        SUCCEED("sluice generate bold --voxels 128 --frames %d --tr 0.5 --seed %d -o b.h5 --force",
                FRAMES, i);
        truths[i] = read_grid("b.h5", "/truth/states");
        SUCCEED("sluice correlate b.h5:/bold --atlas b.h5:/atlas --window %d --step %d --states 3 "
                "-o '%d<b>.h5'",
                LENGTH, STEP, i);
    }
    tally_windows(truths[0], read_grid("0<b>.h5", "/states/sequence"), 0, alone);
    assert_recovered(alone);
    ASSERT_HAS(SUCCEED("sluice states ?'<b>.h5' --states 3 --seed 4 -o out.h5 --report r.html"),
               "state 2:", "seed 4");
    grid sequence = read_grid("out.h5", "/states/sequence");
    for (int i = 0; i < SUBJECTS; i++)
        tally_windows(truths[i], sequence, (int64_t)i * WINDOWS, together);
    assert_recovered(together);
    assert_dwell_times(sequence);
    assert_exported_by_subject(sequence);
    ASSERT_HAS(SUCCEED("grep -v '^<path' r.html"), "/states/centroids[2], 32 x 32",
               ">2&#60;b&#62;.h5</text>", "over 216 windows");
}

enum { ROWS = 12, TIMES = 30, CONSTANT = 2, DAMAGED = 5, FLAT_AT_FIRST = 7 };

static void write_awkward_rows(void) {
    grid rows = randomised(GRID(ROWS, TIMES), 9999, 10001);
    grid atlas = GRID(ROWS), mask = GRID(ROWS);
    for (int t = 0; t < TIMES; t++) {
        rows.values[CONSTANT * TIMES + t] = 10000.25;
        if (t < 10)
            rows.values[FLAT_AT_FIRST * TIMES + t] = 10000;
    }
    rows.values[DAMAGED * TIMES + 3] = NAN;
    for (int row = 0; row < ROWS; row++) {
        atlas.values[row] = row < 10 ? 1 + row % 2 : 9;
        mask.values[row] = row < 10;
    }
    write_grid("rows.h5", "/bold", rows);
    write_grid("atlas.h5", "/atlas", atlas);
    write_grid("mask.h5", "/mask", mask);
}

/* Whether exactly these rows of a dataset are zeros, and no value is NaN. */
static bool has_zero_rows(const char *path, unsigned expected) {
    grid values = read_grid("out.h5", path);
    unsigned zero = (1U << values.shape[0]) - 1;
    for (int64_t cell = 0; cell < values.cells; cell++) {
        if (isnan(creal(values.values[cell])))
            return false;
        if (values.values[cell] != 0)
            zero &= ~(1U << cell / (values.cells / values.shape[0]));
    }
    return zero == expected;
}

static void constant_and_damaged_voxels_have_no_edges(void) {
    enter_empty_folder();
    write_awkward_rows();
    const unsigned dead = 1U << CONSTANT | 1U << DAMAGED;
    json_t *said = SUCCEED_AS_JSON(
        "sluice correlate rows.h5 --dense --centrality --window 10 --step 10 --json -o out.h5");
    CU_ASSERT(has_fields(said, "{'voxels': 12, 'voxels_kept': 10, 'constant_voxels': 1, "
                               "'non_finite_voxels': 1, 'voxels_constant_in_windows': 1}"));
    CU_ASSERT(has_zero_rows("/matrix", dead) && has_zero_rows("/maps/centrality", dead));
    CU_ASSERT(has_zero_rows("/windows/matrices/000000", dead | 1U << FLAT_AT_FIRST));
    CU_ASSERT(has_zero_rows("/windows/matrices/000001", dead));
    ASSERT_HAS(SUCCEED("sluice correlate rows.h5 --threshold -1 --degree -o out.h5 --force"),
               "10 of 12 kept; 1 constant, 1 not finite", "45, 100% of the pairs");
    CU_ASSERT(has_zero_rows("/maps/degree", dead));
    ASSERT_HAS(SUCCEED("sluice correlate rows.h5 --regions --seed-label 3 -o out.h5 --force"),
               "seed-label 3", "its map is 0");
    CU_ASSERT(has_zero_rows("/matrix", dead) && has_zero_rows("/maps/seed", (1U << ROWS) - 1));
}

static void a_label_outside_the_mask_keeps_an_empty_row(void) {
    enter_empty_folder();
    write_awkward_rows();
    json_t *said = SUCCEED_AS_JSON(
        "sluice correlate rows.h5 --mask mask.h5 --atlas atlas.h5 --json -o out.h5");
    CU_ASSERT(has_fields(said, "{'regions': 3, 'regions_kept': 2, 'empty_regions': 1, "
                               "'constant_regions': 0, 'non_finite_voxels': 1}"));
    CU_ASSERT(has_zero_rows("/matrix", 4) && whole(read_grid("out.h5", "/labels"), 2) == 9);
}

static void budgets_and_order_do_not_change_a_result(void) {
    static const char *const paths[] = {"/matrix", "/maps/centrality", "/maps/window_seed"};
    static const char call[] = "sluice correlate bold.h5 --seed-mm 0,0,0,30 --centrality";
    enter_empty_folder();
    SUCCEED("sluice generate bold --shape 16,16,12,320 -o bold.h5");
    SUCCEED("%s --dense --devices cpu -o ample.h5", call);
    SUCCEED("%s --window 50 --step 90 --devices cpu -o ample_windows.h5", call);
    SUCCEED("%s --dense %s -o tight.h5", call, grid_budgets());
    SUCCEED("%s --window 50 --step 90 %s -o tight_windows.h5", call, grid_budgets());
    for (int i = 0; i < 3; i++)
        CU_ASSERT(relative_difference(
                      read_grid(i < 2 ? "tight.h5" : "tight_windows.h5", paths[i]),
                      read_grid(i < 2 ? "ample.h5" : "ample_windows.h5", paths[i])) < 1e-5);

    grid rows = randomised(GRID(ROWS, TIMES), -1, 1);
    write_grid("c.h5", "/bold", rows);
    write_grid("f.h5", "/bold", reversed(rows));
    SUCCEED("sluice correlate c.h5 --regions --window 9 --states 2 -o c_out.h5");
    SUCCEED(
        "sluice correlate f.h5 --regions --window 9 --order fortran -o f_out.h5 --report r.html");
    SUCCEED("sluice states f_out.h5 --states 2 -o states.h5");
    CU_ASSERT(relative_difference(read_grid("f_out.h5", "/windows/matrix"),
                                  reversed(read_grid("c_out.h5", "/windows/matrix"))) < 1e-6);
    CU_ASSERT(relative_difference(read_grid("states.h5", "/states/sequence"),
                                  read_grid("c_out.h5", "/states/sequence")) == 0);
}

static void reports_show_matrices_maps_and_names(void) {
    enter_empty_folder();
    SUCCEED("sluice generate bold --shape 12,12,8,60 -o bold.h5");
    SUCCEED("sluice correlate bold.h5 --density 0.1 --degree --keep-matrix --seed-voxel 6,5,4 "
            "-o out.h5 --report r.html");
    ASSERT_HAS(SUCCEED("grep caption r.html"), "means of samples of its blocks", "not kept",
               "/maps/degree at", "seed-voxel 6,5,4 at i = 6: sagittal",
               "seed-voxel 6,5,4 at k = 4: axial");
    SUCCEED("printf '<script>,b\\n1,2\\n2,1\\n5,3\\n' > t.csv");
    SUCCEED("sluice correlate t.csv -o t.h5 --report r.html");
    ASSERT_HAS(SUCCEED("cat r.html"), ">&#60;script&#62;</text>", "/matrix, 2 x 2.");
    CU_ASSERT_PTR_NULL(strstr(SUCCEED("cat r.html"), "<script>"));
}

static void a_full_triangle_is_pictured_as_the_dense_matrix_is(void) {
    enter_empty_folder();
    SUCCEED("sluice generate bold --voxels 250 --frames 30 -o bold.h5");
    SUCCEED(
        "for kind in --dense --threshold=-1; do sluice correlate bold.h5:/bold $kind --fisher-z "
        "--devices cpu -o out.h5 --force --report r.html && "
        "grep \"^<path stroke='#.*h1'\" r.html > picture$kind || exit 1; done");
    SUCCEED("cmp picture--dense picture--threshold=-1");
}

static void reports_fit_a_budget_that_the_work_fits(void) {
    enter_empty_folder();
    SUCCEED("sluice generate bold --shape 12,12,8,30 -o bold.h5");
    SUCCEED("export SLUICE_DEVICES=cpu SLUICE_HOST_MEMORY=1M && "
            "sluice correlate bold.h5 --dense -o dense.h5 --report dense.html && "
            "sluice correlate bold.h5 --density 0.1 --degree -o maps.h5 --report maps.html && "
            "sluice generate field --kind vessels --shape 9,9,9 -o mask.h5 --report mask.html");
    ASSERT_HAS(SUCCEED("grep -h caption *.html"), "/matrix", "/maps/degree at", "/mask");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(planted_networks_are_the_strong_edges),
        TEST_CASE(an_image_may_be_larger_than_the_card),
        TEST_CASE(planted_states_are_recovered_alone_and_in_a_cohort),
        TEST_CASE(constant_and_damaged_voxels_have_no_edges),
        TEST_CASE(a_label_outside_the_mask_keeps_an_empty_row),
        TEST_CASE(budgets_and_order_do_not_change_a_result),
        TEST_CASE(reports_show_matrices_maps_and_names),
        TEST_CASE(reports_fit_a_budget_that_the_work_fits),
        TEST_CASE(a_full_triangle_is_pictured_as_the_dense_matrix_is),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
