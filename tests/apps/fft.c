/* `sluice fft`, against the sums that define the transform. */
#include "checks.h"
#include "grids.h"
#include "matrices.h"

#include <math.h>

static grid transform_axis(grid in, int axis, bool inverse) {
    grid out = GRID(in.shape[0], in.shape[1], in.shape[2]);
    out.rank = in.rank;
    int64_t n = in.shape[axis], stride = grid_stride(&in, axis);
    grid roots = GRID(n);
    for (int64_t j = 0; j < n; j++)
        roots.values[j] =
            cexp((inverse ? 2 : -2) * M_PI * I * (double)j / (double)n) / (inverse ? (double)n : 1);
    for (int64_t cell = 0; cell < in.cells; cell++) {
        int64_t k = cell / stride % n;
        for (int64_t j = 0; j < n; j++)
            out.values[cell] += in.values[cell + (j - k) * stride] * roots.values[j * k % n];
    }
    return out;
}

static grid transformed(grid field, bool inverse) {
    for (int axis = 0; axis < field.rank; axis++)
        field = transform_axis(field, axis, inverse);
    return field;
}

static grid first_half(grid spectrum) {
    int64_t lengths[3] = {0}, n = spectrum.shape[spectrum.rank - 1];
    for (int d = 0; d < spectrum.rank; d++)
        lengths[d] = d == spectrum.rank - 1 ? n / 2 + 1 : spectrum.shape[d];
    grid half = grid_of(lengths);
    half.is_complex = true;
    for (int64_t cell = 0; cell < half.cells; cell++)
        half.values[cell] = spectrum.values[cell / (n / 2 + 1) * n + cell % (n / 2 + 1)];
    return half;
}

static grid sample(grid field, bool is_complex, bool is_single) {
    field.is_complex = is_complex;
    field.is_single = is_single;
    return randomised(field, -1, 1);
}

static grid run_on(grid x, const char *options) {
    enter_empty_folder();
    write_grid("x.h5", "/x", x);
    SUCCEED("sluice fft x.h5 %s -o y.h5", options);
    return read_grid("y.h5", "/X");
}

static bool agrees(grid found, grid expected) {
    return relative_difference(found, expected) < (found.is_single ? 2e-6 : 1e-13);
}

static void every_rank_kind_and_direction(void) {
    const grid shapes[] = {GRID(101), GRID(12, 35), GRID(7, 10, 9), GRID(1, 6, 1)};
    for (int i = 0; i < 16; i++) {
        bool inverse = i & 1, is_single = i / 4 % 2;
        grid x = sample(shapes[i / 4], i & 2, is_single);
        grid found = run_on(x, inverse ? "--inverse" : "");
        CU_ASSERT(found.is_complex && found.is_single == is_single);
        CU_ASSERT(agrees(found, transformed(x, inverse)));
    }
}

static void half_spectra_of_odd_and_even_lengths(void) {
    const grid shapes[] = {GRID(1), GRID(30), GRID(6, 11), GRID(5, 4, 8), GRID(4, 5, 7)};
    for (int i = 0; i < 5; i++) {
        grid x = sample(shapes[i], false, false), half = first_half(transformed(x, false));
        CU_ASSERT(agrees(run_on(x, "--real"), half));
        grid back =
            run_on(half, x.shape[x.rank - 1] % 2 ? "--real --inverse --odd" : "--real --inverse");
        CU_ASSERT(!back.is_complex && agrees(back, x));
    }
}

static void type_sets_the_precision(void) {
    for (int i = 0; i < 4; i++) {
        grid x = sample(GRID(9, 8), i & 1, i & 2);
        grid found = run_on(x, x.is_single ? "--type f64" : "--type f32");
        CU_ASSERT(found.is_single != x.is_single && agrees(found, transformed(x, false)));
    }
}

static void axes_are_as_the_user_sees_them(void) {
    grid x = sample(GRID(5, 6, 8), false, false), z = sample(GRID(7, 4), true, false);
    CU_ASSERT(agrees(reversed(run_on(reversed(x), "--real --order fortran")),
                     first_half(transformed(x, false))));
    write_matlab_grid("z.mat", "/z", z);
    ASSERT_HAS(SUCCEED("sluice fft z.mat -o z.h5"), "z.mat:/z, 7 x 4, complex f64", "fftn");
    CU_ASSERT(agrees(read_grid("z.h5", "/X"), transformed(z, false)));
}

static void a_grid_of_many_budgets(void) {
    grid x = sample(GRID(96, 90, 100), true, false), found = run_on(x, grid_budgets());
    CU_ASSERT(agrees(found, transformed(x, false)));
}

static void report_shows_the_magnitude(void) {
    run_on(sample(GRID(8, 9, 10), false, false), "--real --report r.html");
    ASSERT_HAS(SUCCEED("grep figcaption r.html"), "log10 |/X[0, :, :]|, 9 x 6",
               "log10 |/X[:, :, 0]|, 8 x 9");
    run_on(sample(GRID(300), true, false), "--inverse --report r.html");
    ASSERT_HAS(SUCCEED("grep figcaption r.html"), ">|/X|, at 96 of its 300 points");
}

/* Every magnitude in the spectrum of an impulse is its height. */
static void report_of_f32_fits_the_least_budget(void) {
    grid impulse = GRID(100, 120);
    impulse.is_single = true;
    impulse.values[0] = 1e-7;
    run_on(impulse, "--host-memory 256K --devices cpu --report r.html");
    ASSERT_HAS(SUCCEED("grep -B2 figcaption r.html"), "log10 |/X|, 100 x 120", ">-7<");
}

static void wrong_inputs_are_explained(void) {
    enter_empty_folder();
    write_grid("x.h5", "/x", GRID(4, 4));
    write_grid("z.h5", "/z", sample(GRID(4, 1), true, false));
    WRITE_MATRIX("empty.h5", 0, 3);
    ASSERT_REFUSED(2, "sluice fft -o y.h5", "give the input");
    ASSERT_REFUSED(2, "sluice fft x.h5 y.h5", "'y.h5'", "-o");
    ASSERT_REFUSED(2, "sluice fft x.h5 --real --odd -o y.h5", "--odd", "--inverse");
    ASSERT_REFUSED(2, "sluice fft empty.h5 -o y.h5", "empty.h5:/M", "0 x 3");
    ASSERT_REFUSED(2, "sluice fft z.h5 --real -o y.h5", "z.h5:/z", "complex f64", "--real");
    ASSERT_REFUSED(2, "sluice fft x.h5 --real --inverse -o y.h5", "x.h5:/x", "leave out --real");
    ASSERT_REFUSED(2, "sluice fft z.h5 --real --inverse -o y.h5", "4 x 1", "--odd");
    ASSERT_REFUSED(2, "sluice gemm z.h5 z.h5 --trans-a -o y.h5", "z.h5:/z", "complex values");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(every_rank_kind_and_direction), TEST_CASE(half_spectra_of_odd_and_even_lengths),
        TEST_CASE(type_sets_the_precision),       TEST_CASE(axes_are_as_the_user_sees_them),
        TEST_CASE(a_grid_of_many_budgets),        TEST_CASE(report_shows_the_magnitude),
        TEST_CASE(wrong_inputs_are_explained),    TEST_CASE(report_of_f32_fits_the_least_budget),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
