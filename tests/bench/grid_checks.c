/* The checks of `poisson` and `fft` must pass right results, and fail slightly wrong ones. */
#include "fft/signals.h"
#include "harness.h"
#include "poisson/fields.h"
#include "poisson/residual.h"

#include <complex.h>
#include <math.h>
#include <string.h>

enum { MOST_CELLS = 1 << 15 };

static double f[MOST_CELLS], u[MOST_CELLS], k[MOST_CELLS];

static double coefficient_at(const field *medium, int64_t cell) {
    double spare = 0;
    return medium->extent.rank ? *field_read(medium, cell, 1, &spare) : 1;
}

static double stencil_at(const sluice_extent *grid, const field *medium, const char *boundaries,
                         int64_t cell) {
    double sum = 0, own = coefficient_at(medium, cell);
    int64_t stride = 1;
    for (int axis = grid->rank - 1; axis >= 0 && own > 0; stride *= grid->shape[axis--])
        for (int side = 0; side < 2; side++) {
            int64_t edge = grid->shape[axis], index = cell / stride % edge,
                    next = index + (side ? 1 : -1);
            int wall = next < 0 || next == edge ? boundaries[3 * axis + side] : 'p';
            int64_t other = cell + ((next + edge) % edge - index) * stride;
            if (wall == 'd')
                sum -= 2 * own * u[cell];
            else if (wall == 'p' && coefficient_at(medium, other) > 0)
                sum += 2 / (1 / own + 1 / coefficient_at(medium, other)) * (u[other] - u[cell]);
        }
    return sum;
}

/* Makes up a u with a zero mean and its f, and checks them after `spoil` has changed u. */
static sluice_status check_solution(sluice_extent grid, medium_kind kind, const char *boundaries,
                                    void (*spoil)(int64_t cells)) {
    const field source = {grid, f}, solution = {grid, u}, medium = {medium_extent(kind, &grid), k};
    int64_t cells = extent_cells(&grid);
    ASSERT_OK(fill_fields(kind, &medium, &solution));
    for (int64_t cell = 0; cell < cells; cell++)
        f[cell] = stencil_at(&grid, &medium, boundaries, cell);
    if (spoil)
        spoil(cells);
    double residual = 0;
    return residual_check(&(poisson_claim){&source, &solution, &medium, boundaries, 0, 4},
                          &residual);
}

static const sluice_extent box = {SLUICE_F64, 3, {13, 10, 12}},
                           strip = {SLUICE_F64, 2, {9, 2 * RUN + 1}};

static void right_solutions_pass(void) {
    for (int kind = 0; kind < MEDIUM_COUNT; kind++) {
        ASSERT_OK(check_solution(box, kind, "pp,dn,nd", NULL));
        ASSERT_OK(check_solution(box, kind, "nn,nn,pp", NULL));
        ASSERT_OK(check_solution(strip, kind, "dn,pp", NULL));
        ASSERT_OK(check_solution(strip, kind, "nn,dd", NULL));
    }
}

static void nudge_the_last_cell(int64_t cells) {
    u[cells - 1] += 1e-10;
}

static void leave_a_cell_unwritten(int64_t cells) {
    u[cells / 2] = NAN;
}

static void add_a_constant(int64_t cells) {
    for (int64_t cell = 0; cell < cells; cell++)
        u[cell] += 1e-3;
}

static void wrong_solutions_fail(void) {
    ASSERT_FAILS(check_solution(strip, UNIFORM, "nn,dd", nudge_the_last_cell), SLUICE_ERROR_DEVICE,
                 "the residual");
    ASSERT_FAILS(check_solution(box, SPHERE, "dd,dd,dd", leave_a_cell_unwritten),
                 SLUICE_ERROR_DEVICE, "the residual");
    ASSERT_FAILS(check_solution(box, VESSEL, "dd,dd,dd", nudge_the_last_cell), SLUICE_ERROR_DEVICE,
                 "outside the mask");
    ASSERT_FAILS(check_solution(box, UNIFORM, "nn,pp,nn", add_a_constant), SLUICE_ERROR_DEVICE,
                 "the mean");
}

static double complex signal[MOST_CELLS], spectrum[MOST_CELLS];

static double complex plane_wave(const sluice_extent *from, int64_t cell, const sluice_extent *to,
                                 int64_t mode, int sign) {
    double turns = 0;
    for (int axis = from->rank - 1; axis >= 0; cell /= from->shape[axis], mode /= to->shape[axis--])
        turns += (double)(cell % from->shape[axis] * (mode % to->shape[axis]) % from->shape[axis]) /
                 (double)from->shape[axis];
    return cexp(sign * 2 * I * M_PI * turns);
}

static sluice_status check_transform(sluice_extent grid, int sign, double mistake) {
    sluice_extent modes = grid;
    modes.type = SLUICE_C128;
    bool is_real = grid.type == SLUICE_F64;
    if (is_real)
        modes.shape[grid.rank - 1] = grid.shape[grid.rank - 1] / 2 + 1;
    const field in = {grid, is_real ? (void *)f : signal}, out = {modes, spectrum};
    fill_noise(&in, &grid);
    memset(spectrum, 0, sizeof spectrum);
    for (int64_t mode = 0; mode < extent_cells(&modes); mode++)
        for (int64_t cell = 0; cell < extent_cells(&grid); cell++)
            spectrum[mode] +=
                (is_real ? f[cell] : signal[cell]) * plane_wave(&grid, cell, &modes, mode, sign);
    spectrum[extent_cells(&modes) - 2] += mistake * cexp(I);
    double error = 0;
    return spectrum_check(&in, &out, &error);
}

static void only_right_transforms_pass(void) {
    for (sluice_type type = SLUICE_F64; type <= SLUICE_C128; type += SLUICE_C128 - SLUICE_F64) {
        const sluice_extent grids[] = {
            {type, 3, {4, 5, 6}}, {type, 2, {8, 7}}, {type, 1, {RUN + 3}}};
        for (int i = 0; i < 3; i++) {
            ASSERT_OK(check_transform(grids[i], -1, 0));
            ASSERT_FAILS(check_transform(grids[i], -1, 1e-9), SLUICE_ERROR_DEVICE, "wrong result");
            ASSERT_FAILS(check_transform(grids[i], 1, 0), SLUICE_ERROR_DEVICE, "wrong result");
        }
    }
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(right_solutions_pass),
        TEST_CASE(wrong_solutions_fail),
        TEST_CASE(only_right_transforms_pass),
    };
    return RUN_TESTS(cases);
}
