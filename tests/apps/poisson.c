/* `sluice poisson`. Each case draws a solution, applies the stencil to it here, and must get it
 * back from the result. */
#include "checks.h"
#include "grids.h"

#include <math.h>
#include <string.h>

typedef struct {
    grid u, k, mask, widths; /* all but u may have no values */
    const char *letters;
    int stretched_axis;
    double spacing[3], shift; /* a spacing of 0 is 1 */
    double constants[3][2];
    grid faces[3][2];
} problem;

static double value_or_one(const grid *field, int64_t cell) {
    return field->values ? creal(field->values[cell]) : 1;
}

static double width_of(const problem *given, int axis, int64_t index) {
    if (given->widths.values && axis == given->stretched_axis)
        return creal(given->widths.values[index]);
    return given->spacing[axis] ? given->spacing[axis] : 1;
}

/* k times the outward derivative of u, at one face of a cell. */
static double flux(const problem *given, int64_t cell, int axis, int side) {
    const grid *u = &given->u, *face = &given->faces[axis][side];
    int64_t n = u->shape[axis], stride = grid_stride(u, axis), index = cell / stride % n;
    double k = value_or_one(&given->k, cell), here = creal(u->values[cell]);
    char letter = given->letters[3 * axis + side];
    if (index == (side ? n - 1 : 0) && letter != 'p') {
        double g = face->values ? creal(face->values[cell / stride / n * stride + cell % stride])
                                : given->constants[axis][side];
        return k * (letter == 'n' ? g : 2 * (g - here) / width_of(given, axis, index));
    }
    int64_t next = (index + (side ? 1 : n - 1)) % n, other = cell + (next - index) * stride;
    if (value_or_one(&given->mask, other) == 0)
        return 0;
    return 2 / (1 / k + 1 / value_or_one(&given->k, other)) * (creal(u->values[other]) - here) * 2 /
           (width_of(given, axis, index) + width_of(given, axis, next));
}

/* Also clears u outside the mask. */
static grid source_of(const problem *given) {
    const grid *u = &given->u;
    grid f = GRID(u->shape[0], u->shape[1], u->rank == 3 ? u->shape[2] : 0);
    for (int64_t cell = 0; cell < f.cells; cell++) {
        int64_t index[3];
        grid_index(u, cell, index);
        if (value_or_one(&given->mask, cell) == 0) {
            u->values[cell] = 0;
            f.values[cell] = NAN;
            continue;
        }
        f.values[cell] = -given->shift * u->values[cell];
        for (int d = 0; d < u->rank && d < 3; d++)
            f.values[cell] +=
                (flux(given, cell, d, 0) + flux(given, cell, d, 1)) / width_of(given, d, index[d]);
    }
    return f;
}

#define DRAWN(...) randomised(GRID(__VA_ARGS__), -1, 1)

static void pose(const problem *given) {
    enter_empty_folder();
    write_grid("f.h5", "/f", source_of(given));
}

static json_t *solve(const problem *given, const char *options, double accuracy) {
    json_t *said = SUCCEED_AS_JSON("sluice poisson f.h5 --bc %s %s -o u.h5 --force --json",
                                   given->letters, options);
    grid found = read_grid("u.h5", "/u");
    double error =
        relative_difference(strstr(options, "fortran") ? reversed(found) : found, given->u);
    if (!(error < accuracy))
        printf("\n--bc %s %s: wrong by %g\n", given->letters, options, error);
    CU_ASSERT(error < accuracy);
    return said;
}

static void solve_both_ways(const problem *given, const char *options) {
    char iterating[512];
    snprintf(iterating, sizeof iterating, "%s --method multigrid", options);
    json_t *said = solve(given, options, 1e-11);
    CU_ASSERT(has_fields(said, "{'method': 'fft', 'cycles': 0, 'cycle_residuals': []}"));
    CU_ASSERT(real_field(said, "residual") < 1e-13);
    said = solve(given, iterating, 1e-6);
    CU_ASSERT(has_fields(said, "{'method': 'multigrid', 'stopped_at': 'tolerance'}"));
    CU_ASSERT(real_field(said, "residual") <= 1e-10);
}

static void letters_spacing_and_shift_follow_the_axes(void) {
    problem given = {DRAWN(15, 16, 17), .letters = "pp,dn,nd", .spacing = {0.5, 2, 1.25},
                     .shift = 0.3};
    pose(&given);
    solve_both_ways(&given, "--spacing 0.5,2,1.25 --shift 0.3");
    ASSERT_HAS(SUCCEED("sluice poisson f.h5 --bc 'PP, dn, nd' --spacing '0.5, 2, 1.25\r' -o v.h5"),
               "axis 0", "15 cells, pp, spacing 0.5", "17 cells, nd, spacing 1.25", "residual");
    given = (problem){DRAWN(21, 12), .letters = "nn,dd", .spacing = {0.1, 0.1}};
    pose(&given);
    solve_both_ways(&given, "--spacing 0.1");
}

static void boundary_values_are_constants_or_datasets(void) {
    problem given = {DRAWN(9, 10, 11), .letters = "dn,nd,dd",
                     .constants = {{2.5, -1}, {0}, {0, 4}}};
    given.faces[1][0] = DRAWN(9, 11);
    given.faces[2][0] = DRAWN(9, 10);
    pose(&given);
    write_grid("walls.h5", "/flux", given.faces[1][0]);
    write_grid("walls.h5", "/u", given.faces[2][0]);
    solve_both_ways(&given, "--boundary 0:low=2.5 --boundary 0:high=-1 --boundary 2:high=4 "
                            "--boundary 1:low=walls.h5:/flux --boundary 2:low=walls.h5:/u");
}

static problem stretched_plane(int axis) {
    problem given = {DRAWN(14, 19), .letters = "dn,nd", .stretched_axis = axis};
    given.widths = randomised(GRID(given.u.shape[axis]), 0.5, 2);
    given.spacing[1 - axis] = 0.75;
    given.faces[0][0] = DRAWN(19);
    return given;
}

#define STRETCHED "--spacing 0.75 --widths w.h5 --boundary 0:low=g.h5"

static void slowest_axis_is_stretched(void) {
    problem given = stretched_plane(0);
    pose(&given);
    write_grid("w.h5", "/w", given.widths);
    write_grid("g.h5", "/g", given.faces[0][0]);
    solve_both_ways(&given, STRETCHED);
    ASSERT_HAS(SUCCEED("cat u.xdmf"), "\"3DRectMesh\" Dimensions=\"2 15 20\"",
               "\"20\">0 0.75 1.5 ");
}

static grid as_row(grid vector) {
    vector.rank = 2;
    vector.shape[1] = vector.shape[0];
    vector.shape[0] = 1;
    return vector;
}

static void column_major_inputs_stretch_their_last_axis(void) {
    problem given = stretched_plane(1);
    enter_empty_folder();
    write_matlab_grid("f.h5", "/f", source_of(&given));
    write_matlab_grid("w.h5", "/w", as_row(given.widths));
    write_matlab_grid("g.h5", "/g", reversed(as_row(given.faces[0][0])));
    solve_both_ways(&given, STRETCHED);
    ASSERT_HAS(SUCCEED("cat u.xdmf"), "Dimensions=\"2 15 20\"", "\"15\">0 0.75 1.5 ");

    given = (problem){DRAWN(6, 7, 8), .letters = "dn,pp,nd", .spacing = {1, 2, 3}};
    given.faces[0][0] = DRAWN(7, 8);
    enter_empty_folder();
    write_grid("f.h5", "/f", reversed(source_of(&given)));
    write_grid("g.h5", "/g", reversed(given.faces[0][0]));
    solve_both_ways(&given, "--order fortran --spacing 1,2,3 --boundary 0:low=g.h5");
    ASSERT_HAS(SUCCEED("cat u.xdmf"), "Dimensions=\"9 8 7\"", ">3 2 1<");
}

static void any_value_but_zero_is_inside_the_mask(void) {
    static const double marks[] = {0.5, 256, -1, 1e-60};
    problem given = {DRAWN(12, 13, 14), randomised(GRID(12, 13, 14), 1, 4), GRID(12, 13, 14),
                     .letters = "dd,nn,pp"};
    for (int64_t cell = 0; cell < given.u.cells; cell++)
        given.mask.values[cell] = cell / 14 % 13 < 9 && cell % 14 != 5 ? marks[cell % 4] : 0;
    pose(&given);
    write_grid("k.h5", "/k", given.k);
    write_grid("m.h5", "/m", given.mask);
    CU_ASSERT(has_fields(solve(&given, "--coefficient k.h5 --mask m.h5", 1e-6),
                         "{'method': 'multigrid'}"));
    solve(&given, "--coefficient k.h5 --mask m.h5 --type f32", 1e-3);
}

static void mean_is_removed_only_on_request(void) {
    problem given = {DRAWN(24, 20, 24), .letters = "nn,nn,nn"};
    double complex sum = 0;
    for (int64_t cell = 0; cell < given.u.cells; cell++)
        sum += given.u.values[cell];
    grid f = source_of(&given);
    for (int64_t cell = 0; cell < f.cells; cell++) {
        given.u.values[cell] -= sum / (double)f.cells;
        f.values[cell] += 0.125;
    }
    enter_empty_folder();
    write_grid("f.h5", "/f", f);
    ASSERT_REFUSED(2, "sluice poisson f.h5 --bc nn,nn,nn -o u.h5", "f.h5:/f", "0.125",
                   "--remove-mean");
    for (const char *const *options = WORDS("--remove-mean", "--remove-mean --method multigrid");
         *options; options++) {
        json_t *said = solve(&given, *options, 1e-6);
        CU_ASSERT_DOUBLE_EQUAL(real_field(said, "removed_mean"), 0.125, 1e-12);
        CU_ASSERT_EQUAL(integer_field(said, "singular_parts"), 1);
    }
}

static void cycles_are_reported_and_a_guess_saves_them(void) {
    problem given = {DRAWN(33, 30), .letters = "dd,dn"};
    pose(&given);
    json_t *said = solve(&given, "--method multigrid --tol 1e-6 --report r.html", 1e-2);
    json_t *residuals = json_object_get(said, "cycle_residuals");
    int64_t cycles = integer_field(said, "cycles");
    CU_ASSERT_FATAL(cycles > 1 && (int64_t)json_array_size(residuals) == cycles + 1);
    CU_ASSERT(json_real_value(json_array_get(residuals, cycles - 1)) > 1e-6);
    CU_ASSERT(json_real_value(json_array_get(residuals, cycles)) <= 1e-6);
    ASSERT_HAS(SUCCEED("grep -e aria-label -e figcaption r.html"), "'Convergence'", "/u, 33 x 30");

    write_matlab_grid("exact.mat", "/u", given.u);
    CU_ASSERT(
        integer_field(solve(&given, "--method multigrid --guess exact.mat", 1e-12), "cycles") <= 1);
    said = solve(&given, "--method multigrid --type f32", 1e-3);
    CU_ASSERT(read_grid("u.h5", "/u").is_single && has_fields(said, "{'stopped_at': 'rounding'}"));
    ASSERT_REFUSED(1, "sluice poisson f.h5 --bc dd,dn --method multigrid --max-cycles 2 -o v.h5",
                   "cycle 1: residual", "cycle 2: residual", "--max-cycles");
}

static void a_grid_of_many_budgets(void) {
    problem given = {DRAWN(640, 48, 40), .letters = "dn,pp,nd", .shift = 1};
    pose(&given);
    write_grid("guess.h5", "/u", DRAWN(640, 48, 40));
    char options[256];
    snprintf(options, sizeof options, "--shift 1 --guess guess.h5 %s", grid_budgets());
    solve_both_ways(&given, options);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(letters_spacing_and_shift_follow_the_axes),
        TEST_CASE(boundary_values_are_constants_or_datasets),
        TEST_CASE(slowest_axis_is_stretched),
        TEST_CASE(column_major_inputs_stretch_their_last_axis),
        TEST_CASE(any_value_but_zero_is_inside_the_mask),
        TEST_CASE(mean_is_removed_only_on_request),
        TEST_CASE(cycles_are_reported_and_a_guess_saves_them),
        TEST_CASE(a_grid_of_many_budgets),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
