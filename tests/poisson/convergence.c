/* The order of the stencil, and how multigrid's iteration behaves. */
#include "support/stencil.h"
#include "support/verdict.h"

#include <math.h>
#include <stdlib.h>

static sluice_context *context;

/* A smooth solution on the unit cube, and its f. The coefficient is flat at the walls, where the
 * stencil takes the cell's own. */
typedef struct {
    double u, slope[3], k, f;
} exact_point;

static exact_point exact_at(const equation *problem, const double *x) {
    double value[3], slope[3], wave[3], u = 1, ripple = problem->coefficient ? 0.5 : 0;
    for (int axis = 0; axis < problem->rank; axis++) {
        wave[axis] = equation_letter(problem, axis, 0) == 'p' ? 2 * M_PI : 2.5 + axis;
        value[axis] = sin(wave[axis] * x[axis] + 0.4);
        slope[axis] = wave[axis] * cos(wave[axis] * x[axis] + 0.4);
        u *= value[axis];
    }
    exact_point point = {.u = u, .k = 2, .f = -problem->shift * u};
    for (int axis = 0; axis < problem->rank; axis++)
        point.k += ripple * cos(2 * M_PI * x[axis]);
    point.k /= 2;
    for (int axis = 0; axis < problem->rank; axis++) {
        point.slope[axis] = slope[axis];
        for (int other = 0; other < problem->rank; other++)
            point.slope[axis] *= other == axis ? 1 : value[other];
        point.f -= point.k * wave[axis] * wave[axis] * u +
                   ripple * M_PI * sin(2 * M_PI * x[axis]) * point.slope[axis];
    }
    return point;
}

static double face_coordinate(const equation *problem, int axis, int64_t index) {
    double even = (double)index / (double)problem->shape[axis];
    bool stretched = problem->widths && axis == equation_slowest_axis(problem);
    return even + (stretched ? 0.08 * sin(2 * M_PI * even) : 0);
}

static void set_face_values(equation *problem, position place, const double *centre) {
    for (int face = 0; face < 2 * problem->rank; face++) {
        int axis = face / 2, side = face % 2;
        double *values = problem->face_values[axis][side];
        if (!values || place.at[axis] != 0)
            continue;
        double x[3] = {centre[0], centre[1], centre[2]};
        x[axis] = side;
        exact_point point = exact_at(problem, x);
        values[equation_face_cell(problem, axis, place)] =
            equation_letter(problem, axis, side) == 'd' ? point.u
                                                        : (2 * side - 1) * point.slope[axis];
    }
}

/* Replaces the noise in the equation, and gives the solution. */
static double *manufacture(equation *problem) {
    for (int axis = 0; axis < problem->rank; axis++)
        problem->spacing[axis] = 1 / (double)problem->shape[axis];
    int slowest = equation_slowest_axis(problem);
    for (int64_t i = 0; problem->widths && i < problem->shape[slowest]; i++)
        problem->widths[i] =
            face_coordinate(problem, slowest, i + 1) - face_coordinate(problem, slowest, i);
    double *u = malloc(problem->cells * sizeof *u);
    for (int64_t cell = 0; cell < problem->cells; cell++) {
        position place = equation_position(problem, cell);
        double centre[3] = {0};
        for (int axis = 0; axis < problem->rank; axis++)
            centre[axis] = face_coordinate(problem, axis, place.at[axis]) +
                           equation_width(problem, axis, place.at[axis]) / 2;
        exact_point point = exact_at(problem, centre);
        u[cell] = point.u;
        problem->f[cell] = point.f;
        if (problem->coefficient)
            problem->coefficient[cell] = point.k;
        set_face_values(problem, place, centre);
    }
    return u;
}

enum { UNIFORM, STRETCHED, STRETCHED_WITH_COEFFICIENT, KINDS };

static double manufactured_error(equation outline, int kind, int refinement, const trial *how) {
    for (int axis = 0; axis < 3; axis++)
        outline.shape[axis] *= refinement;
    equation problem = equation_start(outline);
    equation_add_face_values(&problem, 077);
    if (kind != UNIFORM)
        equation_add_widths(&problem);
    if (kind == STRETCHED_WITH_COEFFICIENT)
        equation_add_coefficient(&problem);
    double *exact = manufacture(&problem);
    answer result = solve(context, &problem, how);
    double error = check_answer(&problem, how, &result, NULL)
                       ? relative_error(&problem, result.u, exact)
                       : NAN;
    free(result.u);
    free(exact);
    equation_free(&problem);
    return error;
}

static void halving_the_spacing_quarters_the_error(void) {
    static const equation outlines[] = {{{24, 20}, "dn,nd"},
                                        {{24, 20}, "pp,dd", .shift = 3},
                                        {{14, 12, 13}, "nd,pp,dn", .first_axis_fastest = true},
                                        {{14, 12, 13}, "dd,nn,pp", .shift = 3}};
    for (size_t i = 0; i < sizeof outlines / sizeof *outlines; i++)
        for (int variant = 1; variant < 2 * KINDS; variant++) {
            int kind = KINDS - 1 - variant / 2;
            const trial *how = variant % 2 ? &multigrid_f64 : &direct_f64;
            double coarse = manufactured_error(outlines[i], kind, 1, how);
            double fine = manufactured_error(outlines[i], kind, 2, how);
            expect(fine < 0.02 && fabs(coarse / fine - 4) < 0.4, &outlines[i], how,
                   "the error of kind %d goes from %g to %g", kind, coarse, fine);
        }
}

/* A smooth field plus the noise, so that every level has work. */
static equation smooth_and_noisy(equation outline) {
    equation problem = equation_start(outline);
    for (int64_t cell = 0; cell < problem.cells; cell++)
        problem.f[cell] += cos(5 * (double)cell / (double)problem.cells);
    equation_balance(&problem);
    return problem;
}

static int64_t check_cycles(equation outline, int64_t most) {
    equation problem = smooth_and_noisy(outline);
    int64_t cycles = check_solve(context, &problem, &multigrid_f64, NULL).cycles;
    expect(cycles <= most, &problem, &multigrid_f64, "%lld cycles are more than %lld",
           (long long)cycles, (long long)most);
    equation_free(&problem);
    return cycles;
}

enum { FEW_CYCLES = 25 };

static void the_cycles_do_not_grow_with_the_grid(void) {
    static const equation pairs[][2] = {{{{24, 24, 24}, "dd,dd,dd"}, {{64, 64, 64}, "dd,dd,dd"}},
                                        {{{64, 64}, "dn,pp"}, {{512, 512}, "dn,pp"}},
                                        {{{61, 67}, "nn,nn"}, {{383, 389}, "nn,nn"}},
                                        {{{65, 65}, "pp,dd"}, {{257, 257}, "pp,dd"}}};
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        check_cycles(pairs[i][1], check_cycles(pairs[i][0], FEW_CYCLES) + 2);
}

/* The stronger cycle begins at this size, which only a card gets through quickly. */
static void a_large_grid_takes_fewer_cycles(void) {
    int64_t small = check_cycles((equation){{32, 32, 32}, "dd,pp,nd"}, FEW_CYCLES);
    if (sluice_device_describe(context, sluice_device_count(context) - 1).kind == SLUICE_CUDA)
        check_cycles((equation){{256, 257, 258}, "dd,pp,nd"}, small - 1);
}

static void awkward_sizes_take_few_cycles(void) {
    check_cycles((equation){{61, 67, 71}, "dd,nn,pp"}, FEW_CYCLES);
    check_cycles((equation){{66, 66, 66}, "pp,dn,dd"}, FEW_CYCLES);
    check_cycles((equation){{3, 200, 9}, "nn,dn,pp"}, FEW_CYCLES);
}

static void strong_anisotropy_takes_few_cycles(void) {
    check_cycles((equation){{32, 32, 32}, "dd,dd,dd", {12, 1, 7}}, FEW_CYCLES);
    check_cycles((equation){{32, 32, 32}, "nn,nn,pp", {12, 1, 7}}, FEW_CYCLES);
    check_cycles((equation){{32, 32, 32}, "pp,dn,nn", {1, 7, 12}}, FEW_CYCLES);
    check_cycles((equation){{96, 80}, "dn,nn", {100, 1}}, FEW_CYCLES);
}

/* As in a channel flow: the thin cells couple along the slowest axis, and the thick ones across. */
static void cells_that_thin_towards_the_walls_converge(void) {
    equation problem = equation_start((equation){{48, 16, 16}, "nn,pp,pp"});
    equation_add_widths(&problem);
    for (int i = 0; i < 48; i++)
        problem.widths[i] = 0.04 * pow(1.2, i < 24 ? i : 47 - i);
    equation_balance(&problem);
    check_solve(context, &problem, &direct_f64, NULL);
    check_solve(context, &problem, &multigrid_f64, NULL);
    equation_free(&problem);
}

static void a_sphere_with_1000_times_the_coefficient_converges(void) {
    equation problem = equation_start((equation){{64, 64, 64}, "dd,dd,dd"});
    equation_add_coefficient(&problem);
    for (int64_t cell = 0; cell < problem.cells; cell++) {
        position place = equation_position(&problem, cell);
        double square = 0;
        for (int axis = 0; axis < 3; axis++)
            square += pow((double)place.at[axis] - 30.3, 2);
        problem.coefficient[cell] = square < 17 * 17 ? 1000 : 1;
    }
    trial how = multigrid_f64;
    how.options.max_cycles = 60;
    check_solve(context, &problem, &how, NULL);
    equation_free(&problem);
}

typedef struct {
    int64_t calls;
    bool in_order;
    double first, last;
} history;

static void record(void *data, int64_t cycle, double residual) {
    history *seen = data;
    if (seen->calls == 0)
        *seen = (history){.in_order = true, .first = residual};
    seen->in_order &= cycle == seen->calls++;
    seen->last = residual;
}

/* The second is hard enough for conjugate gradients. */
static equation sample(int hard) {
    equation problem = smooth_and_noisy((equation){{20, 18, 22}, "dn,pp,nn"});
    if (hard)
        equation_add_coefficient(&problem);
    return problem;
}

static void each_cycle_is_reported_and_the_tolerance_ends_them(void) {
    for (int hard = 0; hard < 2; hard++) {
        equation problem = sample(hard);
        history seen = {0};
        trial how = multigrid_f64;
        how.options =
            (sluice_poisson_options){.tolerance = 1e-5, .on_cycle = record, .data = &seen};
        sluice_poisson_outcome outcome = check_solve(context, &problem, &how, NULL);
        CU_ASSERT(seen.in_order && seen.calls == outcome.cycles + 1);
        CU_ASSERT_DOUBLE_EQUAL(seen.first, 1, 1e-12);
        CU_ASSERT_DOUBLE_EQUAL(seen.last / outcome.residual, 1, 1e-3);
        CU_ASSERT(outcome.residual <= 1e-5 && outcome.residual > 1e-8);
        CU_ASSERT_FALSE(outcome.stopped_at_rounding);
        equation_free(&problem);
    }
}

static void f32_stops_at_rounding_and_says_so(void) {
    for (int hard = 0; hard < 2; hard++) {
        equation problem = sample(hard);
        trial how = trial_of_way(3);
        sluice_poisson_outcome outcome = check_solve(context, &problem, &how, NULL);
        CU_ASSERT(outcome.stopped_at_rounding && outcome.cycles <= FEW_CYCLES);
        CU_ASSERT_FALSE(check_solve(context, &problem, &multigrid_f64, NULL).stopped_at_rounding);
        equation_free(&problem);
    }
}

static void an_unfinished_iterate_is_returned_and_serves_as_a_guess(void) {
    for (int hard = 0; hard < 2; hard++) {
        equation problem = sample(hard);
        int64_t from_zero = check_solve(context, &problem, &multigrid_f64, NULL).cycles;
        trial how = multigrid_f64;
        how.options.max_cycles = 4;
        answer early = solve(context, &problem, &how);
        CU_ASSERT_FATAL(early.status == SLUICE_ERROR_CONVERGENCE && early.outcome.cycles == 4);
        CU_ASSERT(message_has_value(early.outcome.residual));
        residual_norms norms = residual_of(&problem, early.u);
        CU_ASSERT_DOUBLE_EQUAL(early.outcome.residual * norms.f / norms.residual, 1, 1e-3);

        history seen = {0};
        how.options =
            (sluice_poisson_options){.has_guess = true, .on_cycle = record, .data = &seen};
        how.guess = early.u;
        answer finished = solve(context, &problem, &how);
        check_answer(&problem, &how, &finished, NULL);
        CU_ASSERT_DOUBLE_EQUAL(seen.first / early.outcome.residual, 1, 1e-3);
        CU_ASSERT(finished.outcome.cycles < from_zero);
        how.guess = finished.u;
        CU_ASSERT_EQUAL(check_solve(context, &problem, &how, finished.u).cycles, 0);
        free(finished.u);
        free(early.u);
        equation_free(&problem);
    }
}

static bool off_one_plane(position place) {
    return place.at[1] != 4;
}

static void a_guess_leaves_no_mean_and_nothing_outside_the_mask(void) {
    for (int variant = 0; variant < 2 * WAYS; variant++) {
        equation problem = equation_start((equation){{10, 11, 12}, "pp,nn,nn"});
        if (variant >= WAYS)
            equation_add_mask(&problem, off_one_plane);
        equation_balance(&problem);
        double *guess = equation_noise(&problem, problem.cells, 1, 3);
        trial how = trial_of_way(variant % WAYS);
        how.options.has_guess = true;
        how.guess = guess;
        if (trial_suits(&how, &problem))
            check_solve(context, &problem, &how, NULL);
        free(guess);
        equation_free(&problem);
    }
}

static void a_tolerance_below_rounding_is_an_error_with_the_residual(void) {
    equation problem = sample(0);
    for (int way = 1; way < WAYS; way += 2) {
        trial how = trial_of_way(way);
        how.options.tolerance = 1e-12;
        how.options.max_cycles = 30;
        answer result = solve(context, &problem, &how);
        expect(result.status == SLUICE_ERROR_CONVERGENCE && result.outcome.residual < 1e-3 &&
                   message_has_value(result.outcome.residual),
               &problem, &how, "status %d, %s", result.status, sluice_last_error());
        free(result.u);
    }
    equation_free(&problem);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(halving_the_spacing_quarters_the_error),
        TEST_CASE(the_cycles_do_not_grow_with_the_grid),
        TEST_CASE(a_large_grid_takes_fewer_cycles),
        TEST_CASE(awkward_sizes_take_few_cycles),
        TEST_CASE(strong_anisotropy_takes_few_cycles),
        TEST_CASE(cells_that_thin_towards_the_walls_converge),
        TEST_CASE(a_sphere_with_1000_times_the_coefficient_converges),
        TEST_CASE(each_cycle_is_reported_and_the_tolerance_ends_them),
        TEST_CASE(f32_stops_at_rounding_and_says_so),
        TEST_CASE(an_unfinished_iterate_is_returned_and_serves_as_a_guess),
        TEST_CASE(a_guess_leaves_no_mean_and_nothing_outside_the_mask),
        TEST_CASE(a_tolerance_below_rounding_is_an_error_with_the_residual)};
    return run_in_context(argc, argv, &context, cases, sizeof cases / sizeof *cases);
}
