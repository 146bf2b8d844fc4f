/* `sluice solve`, on systems of integers whose solution is known. */
#include "checks.h"
#include "matrices.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ORDER = 301, COLUMNS = 5 };

static double a[ORDER][ORDER], b[ORDER][COLUMNS], x[ORDER][COLUMNS];

/* A of several times either budget, so that its factors spill. */
static const char *small_budgets(void) {
    return strstr(tested_devices(), "cuda") ? "--tile 64" : "--host-memory 1M --device-memory 384K";
}

/* An unsymmetric one has zeros on its diagonal, so LU has to pivot. */
static void make_matrix(bool positive_definite) {
    uint64_t state = 5;
    enter_empty_folder();
    for (int i = 0; i < ORDER; i++) {
        for (int j = 0; j < ORDER; j++)
            a[i][j] = positive_definite && j < i ? a[j][i] : (double)random_below(&state, 9) - 4;
        a[i][i] = positive_definite ? 4 * ORDER : 0;
        for (int j = 0; j < COLUMNS; j++)
            x[i][j] = (double)random_below(&state, 9) - 4;
    }
}

static void write_system(hid_t type) {
    memset(b, 0, sizeof b);
    for (int i = 0; i < ORDER; i++)
        for (int p = 0; p < ORDER; p++)
            for (int j = 0; j < COLUMNS && isfinite(a[i][p]); j++)
                b[i][j] += a[i][p] * x[p][j];
    WRITE_MATRIX("a.h5", ORDER, ORDER, .type = type, .values = &a[0][0]);
    WRITE_MATRIX("b.h5", ORDER, COLUMNS, .type = type, .values = &b[0][0]);
}

static void assert_solved(const char *file, int columns, size_t element_bytes, double tolerance) {
    matrix found = read_matrix(file, "/X");
    CU_ASSERT_FATAL(found.rows == ORDER && found.columns == columns);
    CU_ASSERT_EQUAL(found.element_bytes, element_bytes);
    int wrong = 0;
    for (int i = 0; i < ORDER; i++)
        for (int j = 0; j < columns; j++)
            wrong += !(fabs(found.values[i * columns + j] - x[i][j]) <= tolerance);
    CU_ASSERT_EQUAL(wrong, 0);
    free(found.values);
}

static void both_methods_solve_in_both_types_and_any_budget(void) {
    for (int variant = 0; variant < 8; variant++) {
        bool by_cholesky = variant & 1, single = variant & 2, tight = variant & 4;
        make_matrix(by_cholesky);
        write_system(single ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE);
        remember_folder();
        const json_t *said =
            SUCCEED_AS_JSON("sluice solve a.h5 b.h5 -o x.h5 --json %s %s",
                            by_cholesky ? "--method cholesky" : "", tight ? small_budgets() : "");
        CU_ASSERT(has_fields(said, by_cholesky ? "{'method': 'cholesky'}" : "{'method': 'lu'}"));
        CU_ASSERT(has_fields(said, "{'accurate': true, 'int8_share': 0.0}"));
        CU_ASSERT(real_field(said, "scaled_residual") > 0 &&
                  real_field(said, "scaled_residual") < 30);
        assert_solved("x.h5", COLUMNS, single ? 4 : 8, 1e5 * (single ? FLT_EPSILON : DBL_EPSILON));
        SUCCEED("rm x.h5");
        CU_ASSERT(folder_is_unchanged());
    }
}

static void updates_may_run_on_int8_units(void) {
    for (int by_cholesky = 0; by_cholesky < 2; by_cholesky++) {
        make_matrix(by_cholesky);
        write_system(H5T_NATIVE_DOUBLE);
        const json_t *said = SUCCEED_AS_JSON(
            "sluice solve a.h5 b.h5 -o x.h5 --json --math int8 --tile 64 --method %s",
            by_cholesky ? "cholesky" : "lu");
        CU_ASSERT(real_field(said, "int8_share") > 0 && real_field(said, "int8_share") < 1);
        assert_solved("x.h5", COLUMNS, 8, 1e5 * DBL_EPSILON);
    }
}

static void a_vector_gives_a_vector(void) {
    double column[ORDER];
    make_matrix(false);
    write_system(H5T_NATIVE_INT32);
    for (int i = 0; i < ORDER; i++)
        column[i] = b[i][0];
    WRITE_MATRIX("both.h5", ORDER, ORDER, .path = "/A", .chunk = 50, .values = &a[0][0]);
    WRITE_MATRIX("both.h5", ORDER, 1, .path = "/b", .is_vector = true, .values = column);
    ASSERT_HAS(SUCCEED("sluice solve both.h5 both.h5:/b -o x.h5 --tile 64 --report r.html"),
               "x.h5:/X, 301, f64", "residual", "condition");
    assert_solved("x.h5", 1, 8, 1e-10);
}

static void generated_systems_are_solved_in_either_order(void) {
    enter_empty_folder();
    SUCCEED("sluice generate matrix --shape 150,150 --distribution positive-definite -o a.h5");
    SUCCEED("sluice solve a.h5 a.h5 --method cholesky --tile 64 -o x.h5");
    SUCCEED("sluice generate matrix --shape 150,150 -o u.h5");
    SUCCEED("sluice solve u.h5 u.h5 --order fortran --tile 64 -o y.h5");
    for (int file = 0; file < 2; file++) {
        matrix found = read_matrix(file ? "y.h5" : "x.h5", "/X");
        int wrong = 0;
        for (int i = 0; i < 150 * 150; i++)
            wrong += !(fabs(found.values[i] - (i / 150 == i % 150)) < 1e-10);
        CU_ASSERT_EQUAL(wrong, 0);
        free(found.values);
    }
}

#define SOLVE "sluice solve a.h5 b.h5 -o x.h5 --tile 64 "

static void a_singular_matrix_is_reported_as_lapack_does(void) {
    make_matrix(false);
    for (int i = 0; i < ORDER; i++)
        a[i][200] = 0;
    write_system(0);
    ASSERT_REFUSED(2, SOLVE "--allow-inaccurate", "a.h5", "U(201, 201) is exactly zero");
    make_matrix(true);
    a[130][130] = -1;
    write_system(0);
    ASSERT_REFUSED(2, SOLVE "--method cholesky", "not positive definite", "order 131");
    SUCCEED(SOLVE);
    assert_solved("x.h5", COLUMNS, 8, 1e-10);
}

static void cholesky_refuses_an_unsymmetric_matrix(void) {
    make_matrix(true);
    a[7][290] += 1e-6;
    write_system(0);
    ASSERT_REFUSED(2, SOLVE "--method cholesky --host-memory 1M", "not symmetric", "column 7 ");
}

static void a_matrix_that_is_singular_but_for_rounding_is_refused(void) {
    make_matrix(false);
    for (int j = 0; j < ORDER; j++)
        a[17][j] = a[40][j] / 3 + a[250][j] / 7;
    write_system(0);
    ASSERT_REFUSED(2, SOLVE, "singular to working precision", "--allow-inaccurate");
    const outcome *allowed = shell(SOLVE "--allow-inaccurate --json");
    CU_ASSERT_EQUAL(allowed->status, 0);
    ASSERT_HAS(allowed->err, "warning");
    CU_ASSERT(has_fields(parse_object(allowed->out), "{'accurate': false}"));
}

static void the_condition_is_estimated_at_any_scale(void) {
    for (int exponent = -290; exponent <= 290; exponent += 290) {
        make_matrix(false);
        for (int i = 0; i < ORDER; i++)
            for (int j = 0; j < ORDER; j++)
                a[i][j] = j == (i + 1) % ORDER ? pow(10, exponent - (i == 99 ? 9 : 0)) : 0;
        write_system(0);
        CU_ASSERT_DOUBLE_EQUAL(real_field(SUCCEED_AS_JSON(SOLVE "--json"), "rcond"), 1e-9, 1e-12);
    }
}

/* Wilkinson's matrix is well conditioned, but its last column doubles at each step of LU. */
static void growth_in_the_factors_shows_in_the_residual(void) {
    make_matrix(false);
    for (int i = 0; i < ORDER; i++)
        for (int j = 0; j < ORDER; j++)
            a[i][j] = i == j || (j == 45 && i < j) ? 1 : j < i && i <= 45 ? -1 : 0;
    for (int i = 0; i < ORDER; i++)
        x[i][2] = 1.0 / (i + 3);
    write_system(0);
    ASSERT_REFUSED(2, SOLVE, "scaled residual");
}

static void values_that_are_not_finite_are_refused(void) {
    make_matrix(true);
    a[3][280] = NAN;
    write_system(0);
    ASSERT_REFUSED(2, SOLVE, "a.h5", "NaN in row 3, column 280");
    ASSERT_REFUSED(2, SOLVE "--method cholesky", "NaN in row 3, column 280");
    b[300][4] = -INFINITY;
    WRITE_MATRIX("infinite.h5", ORDER, COLUMNS, .values = &b[0][0]);
    ASSERT_REFUSED(2, "sluice solve a.h5 infinite.h5 -o x.h5", "infinite.h5", "row 300, column 4");
    WRITE_MATRIX("tiny.h5", 1, 1, .values = &(double){1e-200});
    WRITE_MATRIX("huge.h5", 1, 1, .values = &(double){1e200});
    ASSERT_REFUSED(2, "sluice solve tiny.h5 huge.h5 -o x.h5", "the solution overflows");
}

static void wrong_shapes_are_refused_and_empty_ones_are_not(void) {
    enter_empty_folder();
    WRITE_MATRIX("a.h5", 4, 4);
    WRITE_MATRIX("b.h5", 3, 4);
    WRITE_MATRIX("none.h5", 0, 0);
    ASSERT_REFUSED(2, "sluice solve b.h5 a.h5 -o x.h5", "3 x 4", "square");
    ASSERT_REFUSED(2, SOLVE, "3 x 4", "4 rows");
    ASSERT_REFUSED(2, SOLVE "--method qr", "lu, cholesky");
    ASSERT_REFUSED(2, "sluice solve a.h5 -o x.h5", "right-hand side");
    ASSERT_REFUSED(2, "sluice solve a.h5 a.h5 -o a.h5 --force", "a.h5");
    ASSERT_HAS(SUCCEED("sluice solve none.h5 none.h5 -o x.h5"), "0 x 0");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(both_methods_solve_in_both_types_and_any_budget),
        TEST_CASE(updates_may_run_on_int8_units),
        TEST_CASE(a_vector_gives_a_vector),
        TEST_CASE(generated_systems_are_solved_in_either_order),
        TEST_CASE(a_singular_matrix_is_reported_as_lapack_does),
        TEST_CASE(cholesky_refuses_an_unsymmetric_matrix),
        TEST_CASE(a_matrix_that_is_singular_but_for_rounding_is_refused),
        TEST_CASE(the_condition_is_estimated_at_any_scale),
        TEST_CASE(growth_in_the_factors_shows_in_the_residual),
        TEST_CASE(values_that_are_not_finite_are_refused),
        TEST_CASE(wrong_shapes_are_refused_and_empty_ones_are_not),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
