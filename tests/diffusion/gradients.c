/* Gradient tables as people save them. */
#include "scan.h"
#include "texts.h"

#include <math.h>
#include <stdlib.h>

#define BVALS "0 1000 1000 2000\n"
#define BVECS "0 1 0.6 0\n0 0 0.8 0.6\n0 0 0 -0.8\n"

/* The world directions of BVECS in a scan whose determinant is negative. */
static const double expected[VOLUMES * 3] = {0, 0, 0, 0, 1, 0, 0, 0.6, 0.8, 0.8, 0, 0.6};

static sluice_gradients found;

/* With no `bvecs`, `bvals` is an MRtrix table. */
static sluice_status read_for(double x_step, const char *bvals, const char *bvecs) {
    sluice_gradients_free(&found);
    sluice_image *image = scan_with(x_step);
    sluice_status status =
        bvecs ? sluice_gradients_read_fsl(saved_as("bvals", bvals), saved_as("bvecs", bvecs), image,
                                          &found)
              : sluice_gradients_read_mrtrix(saved_as("grad.b", bvals), image, &found);
    sluice_image_close(image);
    return status;
}

static void assert_read(const char *bvals, const char *bvecs) {
    ASSERT_OK(read_for(-4, bvals, bvecs));
    CU_ASSERT(found.count == VOLUMES && found.unweighted == 1);
    for (int i = 0; i < 3 * VOLUMES; i++) {
        CU_ASSERT_EQUAL(found.b_values[i / 3], ((double[]){0, 1000, 1000, 2000})[i / 3]);
        CU_ASSERT_DOUBLE_EQUAL(found.directions[i], expected[i], 1e-12);
    }
}

#define ASSERT_UNREAD(bvals, bvecs, words)                                                         \
    (ASSERT_FAILS(read_for(-4, bvals, bvecs), SLUICE_ERROR_INPUT, words),                          \
     assert_ok(found.b_values ? SLUICE_ERROR_IO : SLUICE_OK, "is zeroed", __FILE__, __LINE__))

static void rows_and_columns_are_alike(void) {
    assert_read(BVALS, BVECS);
    CU_ASSERT_STRING_EQUAL(found.note, "");
    assert_read("0\n1000\n1000\n2000", "0 0 0\n1 0 0\n0.6 0.8 0\n0 0.6 -0.8");
    assert_read("\xef\xbb\xbf"
                "0\t1e3\t1000.0\t2000\r\n\r\n",
                "x,y,z\r\n0,0,0\r\n1,0,0\r\n.6,.8,0\r\n0,.6,-.8\r\n");
    assert_read(BVALS, "0  1.01  0.6  0  \n0  0  0.8  0.6  \n0  0  0  -0.8  \n");
}

static void mrtrix_tables_are_in_world_axes(void) {
    assert_read(
        "# command_history: mrinfo \"a, b.mif\"  (version=3)\n0 0 0 0\n0 1 0 1000\n# shell\n"
        "0 0.6 0.8 1000\n0.8 0 0.6 2000\n",
        NULL);
    assert_read("-nan,-nan,-nan,5\n0,1,0,1000\n0,0.6,0.8,1000\n0.8,0,0.6,2000\n", NULL);
    ASSERT_UNREAD(BVECS "# without b\n0 0 0 0\n1 1 1 1\n", NULL, "5 volumes");
    ASSERT_UNREAD("0 0 0\n0 0 1\n", NULL, "rows of x, y, z and b");
}

static void small_b_values_stand_for_zero(void) {
    assert_read(BVALS, "nan 1 0.6 0\nNaN 0 0.8 0.6\nnan 0 0 -0.8\n");
    assert_read("1.3 1000 1000 2000", BVECS);
    assert_read("5 1000 1000 2000", "0.6 1 0.6 0\n0.8 0 0.8 0.6\n0 0 0 -0.8\n");
    assert_read("15 1000 1000 2000", BVECS);
    assert_read("19.5 1000 1000 2000", BVECS);
    CU_ASSERT_STRING_EQUAL(found.note, "b-values up to 19.5 stand for 0");
    ASSERT_UNREAD("100 1000 1000 2000", BVECS, "no unweighted volume: its least b-value is 100");
}

static void a_positive_determinant_negates_the_first_axis(void) {
    ASSERT_OK(read_for(4, BVALS, BVECS));
    for (int i = 0; i < 3 * VOLUMES; i++)
        CU_ASSERT_DOUBLE_EQUAL(found.directions[i], (i % 3 < 2 ? -1 : 1) * expected[i], 1e-12);
}

static void mistakes_are_named(void) {
    ASSERT_UNREAD(BVALS, "0 1 0.7 0\n0 0 0 0.6\n0 0 0 -0.8\n", "volume 2 (from 0)");
    ASSERT_MESSAGE_HAS("length 0.7");
    ASSERT_UNREAD(BVALS, "0 1 0.6 0\n0 0 0.8 0\n0 0 0 0\n", "trace");
    ASSERT_UNREAD(BVALS, "0 nan 0.6 0\n0 0 0.8 1\n0 0 0 0\n", "volume 1 (from 0)");
    ASSERT_UNREAD("0 1000 1000", BVECS, "bvals describes 3 volumes, but scan.h5:/dwi has 4");
    ASSERT_UNREAD(BVALS, "0 1\n0 0\n0 0\n", "bvecs describes 2 volumes");
    ASSERT_UNREAD(BVECS, BVALS, "swap them");
    ASSERT_UNREAD(BVALS, BVALS, "1 x 4 values");
    ASSERT_UNREAD("0 1 1 2", BVECS, "multiply ms/um^2 by 1000");
    ASSERT_UNREAD("0 1e9 1e9 2e9", BVECS, "divide s/m^2");
    ASSERT_UNREAD("0 1000 -1000 2000", BVECS, "b = -1000 for volume 2");
    ASSERT_UNREAD("nan 1000 1000 2000", BVECS, "missing value");
    ASSERT_UNREAD(BVALS, "0 1 O.6 0\n0 0 0.8 0.6\n0 0 0 -0.8\n", "line 1, column 3");
    ASSERT_UNREAD(BVALS, "y x z\n0 0 0\n1 0 0\n0 1 0\n0 0 1\n", "5 volumes");
    ASSERT_UNREAD("", BVECS, "no rows");
}

static void what_is_written_reads_back(void) {
    static const char *const paths[] = {"made.bvals", "made.bvecs", "made.b"};
    sluice_gradients made;
    ASSERT_OK(sluice_gradients_create((double[]){1500}, 1, VOLUMES - 1, &made));
    for (int trial = 0; trial < 4; trial++) {
        sluice_image *image = scan_with(trial % 2 ? 4 : -4);
        const sluice_space_info *grid = sluice_space_describe(sluice_image_space(image));
        for (int form = 0; form < 3; form++) {
            sluice_new_file *file = NULL;
            ASSERT_OK(sluice_new_file_create(paths[form], true, &file));
            ASSERT_OK(sluice_gradients_write(&made, form, (const double *)grid->affine, file,
                                             paths[form]));
            ASSERT_OK(sluice_new_file_commit(file));
        }
        sluice_gradients_free(&found);
        ASSERT_OK(trial / 2 ? sluice_gradients_read_mrtrix(paths[2], image, &found)
                            : sluice_gradients_read_fsl(paths[0], paths[1], image, &found));
        for (int i = 0; i < 3 * VOLUMES; i++) {
            CU_ASSERT_EQUAL(found.b_values[i / 3], i < 3 ? 0 : 1500);
            CU_ASSERT_DOUBLE_EQUAL(found.directions[i], made.directions[i], 1e-12);
        }
        sluice_image_close(image);
    }
    sluice_gradients_free(&made);
}

/* Over an even spread, the mean of g g^T is a third of the identity. */
static void shells_are_spread_evenly(void) {
    enum { EACH = 64 };
    sluice_gradients made;
    ASSERT_OK(sluice_gradients_create((double[]){1000, 3000}, 2, EACH, &made));
    CU_ASSERT_EQUAL(made.count, 1 + 2 * EACH);
    for (int cell = 0; cell < 2 * 9; cell++) {
        int row = cell / 3 % 3, column = cell % 3, first = 1 + cell / 9 * EACH;
        double mean = 0;
        for (int64_t v = first; v < first + EACH; v++)
            mean += made.directions[3 * v + row] * made.directions[3 * v + column] / EACH;
        CU_ASSERT_DOUBLE_EQUAL(mean, row == column ? 1.0 / 3 : 0, 0.01);
        CU_ASSERT_EQUAL(made.b_values[first], cell < 9 ? 1000 : 3000);
    }
    sluice_gradients_free(&made);
    ASSERT_FAILS(sluice_gradients_create((double[]){2}, 1, 6, &made), SLUICE_ERROR_INPUT, "b = 2");
}

int main(void) {
    static const test_case cases[] = {TEST_CASE(rows_and_columns_are_alike),
                                      TEST_CASE(mrtrix_tables_are_in_world_axes),
                                      TEST_CASE(small_b_values_stand_for_zero),
                                      TEST_CASE(a_positive_determinant_negates_the_first_axis),
                                      TEST_CASE(mistakes_are_named),
                                      TEST_CASE(what_is_written_reads_back),
                                      TEST_CASE(shells_are_spread_evenly)};
    enter_temporary_folder();
    int status = RUN_TESTS(cases);
    sluice_gradients_free(&found);
    return status;
}
