/* `sluice generate bold`. */
#include "checks.h"
#include "matrices.h"

#include <sluice/datasets.h>
#include <sluice/tables.h>
#include <stdlib.h>
#include <string.h>

enum { NI = 9, NJ = 11, NK = 7, FRAMES = 301, COUNT = NI * NJ * NK * FRAMES };

static void generate(const char *options, float *values) {
    enter_empty_folder();
    SUCCEED("sluice generate bold --shape %d,%d,%d,%d --drift 1 --motion 1 -o p.h5 %s", NI, NJ, NK,
            FRAMES, options);
    hid_t file = H5Fopen("p.h5", H5F_ACC_RDONLY, H5P_DEFAULT);
    hid_t dataset = H5Dopen2(file, "/bold", H5P_DEFAULT);
    CU_ASSERT(H5Dread(dataset, H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0);
    H5Dclose(dataset);
    H5Fclose(file);
}

static int count_different(const float *first, const char *options) {
    static float second[COUNT];
    generate(options, second);
    int different = 0;
    for (int n = 0; n < COUNT; n++) {
        int t = n % FRAMES, k = n / FRAMES % NK, j = n / FRAMES / NK % NJ, i = n / FRAMES / NK / NJ;
        int reversed = ((t * NK + k) * NJ + j) * NI + i;
        different += first[n] != second[strstr(options, "fortran") ? reversed : n];
    }
    return different;
}

static void values_depend_on_the_seed_alone(void) {
    static float first[COUNT];
    generate("--seed 7", first);
    CU_ASSERT_EQUAL(count_different(first, "--seed 7 --host-memory 512K --threads 1"), 0);
    CU_ASSERT_EQUAL(count_different(first, "--seed 7 --devices sim --type f64"), 0);
    CU_ASSERT_EQUAL(count_different(first, "--seed 7 --order fortran --host-memory 512K"), 0);
    CU_ASSERT(count_different(first, "--seed 8") > COUNT / 3);
}

static void assert_bare_name_means_bold(int rank) {
    sluice_dataset_info info;
    ASSERT_OK(sluice_dataset_describe("p.h5", rank, NULL, &info));
    CU_ASSERT_STRING_EQUAL(info.path, "/bold");
    sluice_dataset_info_free(&info);
}

static void only_the_series_fit_a_bare_name(void) {
    enter_empty_folder();
    json_t *said = SUCCEED_AS_JSON("sluice generate bold --frames 5 --networks 3 -o p.h5 --json "
                                   "--report p.html");
    CU_ASSERT(has_fields(said, "{'regions': 12, 'networks': 3, 'states': 2}"));
    assert_bare_name_means_bold(4);
    SUCCEED("sluice generate bold --voxels 64 -o p.h5 --force");
    assert_bare_name_means_bold(2);
    matrix atlas = read_matrix("p.h5", "/atlas");
    CU_ASSERT(atlas.rows == 64 && atlas.values[1] == 1 && atlas.values[63] == 32);
    free(atlas.values);
}

static void the_table_holds_the_motion(void) {
    enter_empty_folder();
    SUCCEED("sluice generate bold --voxels 32 --motion 1 --confounds c.tsv -o p.h5");
    ASSERT_HAS(SUCCEED("head -2 c.tsv"), "trans_x\ttrans_y", "\tn/a\n");
    const sluice_confound_choice choice = {.columns = "motion6", .displacement_limit = 0.5};
    sluice_confounds confounds;
    ASSERT_OK(sluice_confounds_read("c.tsv", 300, &choice, &confounds));
    matrix rotation = read_matrix("p.h5", "/truth/motion/rot_z");
    for (int t = 0; t < 300; t++)
        CU_ASSERT_EQUAL(confounds.values[6 * t + 5], rotation.values[t]);
    CU_ASSERT(confounds.moved_frames > 0 && confounds.moved_frames < 30);
    free(rotation.values);
    sluice_confounds_free(&confounds);
}

#define BOLD "sluice generate bold -o p.h5 "

static void wrong_calls_change_nothing(void) {
    enter_empty_folder();
    SUCCEED("echo mine > c.tsv");
    ASSERT_REFUSED(2, BOLD "--confounds c.tsv", "c.tsv exists");
    ASSERT_REFUSED(2, BOLD "--confounds ./p.h5 --force", "same file");
    ASSERT_REFUSED(2, BOLD "--shape 8,8", "3 axes");
    ASSERT_REFUSED(2, BOLD "--shape 8,8,8 --voxels 9", "not both");
    ASSERT_REFUSED(2, BOLD "--states 8", "8 states", "from 1 to 7");
    ASSERT_REFUSED(2, BOLD "--regions 7", "for each network");
    ASSERT_REFUSED(2, BOLD "--noise -1", "the noise is -1");
    ASSERT_REFUSED(2, BOLD "--frames 2000000000", "frames");
    ASSERT_REFUSED(1, BOLD "--shape 9000,9000,9000,99 --confounds d.tsv", "p.h5 needs");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(values_depend_on_the_seed_alone),
        TEST_CASE(only_the_series_fit_a_bare_name),
        TEST_CASE(the_table_holds_the_motion),
        TEST_CASE(wrong_calls_change_nothing),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
