/* Problems whose residual hides their error, and inputs whose size swamps their detail. */
#include "support/stencil.h"
#include "support/verdict.h"

#include <math.h>
#include <stdlib.h>

static sluice_context *context;

static void expect_close(const equation *problem, const trial *how, const double *expected,
                         double allowed) {
    answer result = solve(context, problem, how);
    double error = result.status == SLUICE_OK ? relative_error(problem, result.u, expected) : NAN;
    expect(error <= allowed, problem, how, "status %d, and u is wrong by %g after %lld cycles",
           result.status, error, (long long)result.outcome.cycles);
    free(result.u);
}

/* Between two walls at fixed values, layers are resistances in series. */
static void check_layers(sluice_type type, double contrast, int period, double allowed) {
    enum { PLANES = 48, WIDTH = 20 };
    const double low = 310, high = 300;
    equation problem =
        equation_start((equation){{PLANES, WIDTH}, "dd,nn", .constants = {{low, high}}});
    equation_add_coefficient(&problem);
    double *exact = malloc(problem.cells * sizeof *exact), before[PLANES + 1] = {0};
    for (int64_t cell = 0; cell < problem.cells; cell++) {
        int64_t plane = cell / WIDTH;
        problem.f[cell] = 0;
        problem.coefficient[cell] = plane % period >= period - 3 ? contrast : 1;
        before[plane + 1] = before[plane] + 1 / problem.coefficient[cell];
    }
    for (int64_t cell = 0; cell < problem.cells; cell++) {
        const double *ends = &before[cell / WIDTH];
        exact[cell] = low + (high - low) * (ends[0] + ends[1]) / 2 / before[PLANES];
    }
    expect_close(&problem, &(trial){.type = type}, exact, allowed);
    free(exact);
    equation_free(&problem);
}

static void f32_is_as_accurate_as_it_can_be_in_strong_layers(void) {
    check_layers(SLUICE_F32, 0x1p13, 7, 1e-7);
    check_layers(SLUICE_F32, 0x1p20, 7, 1e-7);
}

static void layers_that_nearly_seal_are_not_taken_for_walls(void) {
    check_layers(SLUICE_F64, 0x1p-33, 13, 1e-4);
}

/* In steps of 2^-6, so that f32 holds it exactly beside a large constant. */
static equation singular_problem(double **exact) {
    equation problem = equation_start((equation){{20, 24, 22}, "nn,pp,nn"});
    for (int64_t cell = 0; cell < problem.cells; cell++)
        problem.f[cell] = round(64 * problem.f[cell]) / 64;
    trial how = direct_f64;
    how.options.remove_mean = true;
    answer result = solve(context, &problem, &how);
    CU_ASSERT_EQUAL_FATAL(result.status, SLUICE_OK);
    *exact = result.u;
    return problem;
}

static void a_large_constant_in_f_costs_no_digits(void) {
    double *exact;
    equation problem = singular_problem(&exact);
    for (int64_t cell = 0; cell < problem.cells; cell++)
        problem.f[cell] += 101325;
    for (int way = 0; way < 2 * WAYS; way++) {
        trial how = trial_of_way(way / 2);
        how.options = (sluice_poisson_options){.remove_mean = true, .measures_residual = way % 2};
        expect_close(&problem, &how, exact, how.type == SLUICE_F32 ? 2e-6 : 1e-8);
    }
    free(exact);
    equation_free(&problem);
}

static void a_large_constant_in_the_guess_costs_no_digits(void) {
    double *exact;
    equation problem = singular_problem(&exact);
    double *guess = equation_noise(&problem, problem.cells, 101324, 101326);
    expect_close(&problem,
                 &(trial){SLUICE_F32, SLUICE_POISSON_MULTIGRID, .guess = guess,
                          .options = {.remove_mean = true, .has_guess = true}},
                 exact, 2e-6);
    free(guess);
    free(exact);
    equation_free(&problem);
}

static void success_means_that_the_returned_u_meets_the_tolerance(void) {
    equation problem = equation_start((equation){{40, 36}, "nn,nn"});
    equation_balance(&problem);
    int successes = 0;
    for (int i = 0; i < 30; i++) {
        trial how = {SLUICE_F32, SLUICE_POISSON_MULTIGRID,
                     .options.tolerance = 1e-7 * pow(1.15, i)};
        answer result = solve(context, &problem, &how);
        bool is_met = result.outcome.residual <= how.options.tolerance;
        CU_ASSERT(result.status == SLUICE_OK ? is_met : result.status == SLUICE_ERROR_CONVERGENCE);
        successes += result.status == SLUICE_OK;
        free(result.u);
    }
    CU_ASSERT(successes > 0 && successes < 30);
    equation_free(&problem);
}

static void values_too_small_to_square_are_refused(void) {
    equation problem = equation_start((equation){{8, 9}, "dd,nn", .constants = {{1e-200}}});
    for (int64_t cell = 0; cell < problem.cells; cell++)
        problem.f[cell] = 0;
    answer result = solve(context, &problem, &multigrid_f64);
    ASSERT_FAILS(result.status, SLUICE_ERROR_INPUT, "low face of axis 0");
    free(result.u);
    equation_free(&problem);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(f32_is_as_accurate_as_it_can_be_in_strong_layers),
        TEST_CASE(layers_that_nearly_seal_are_not_taken_for_walls),
        TEST_CASE(a_large_constant_in_f_costs_no_digits),
        TEST_CASE(a_large_constant_in_the_guess_costs_no_digits),
        TEST_CASE(success_means_that_the_returned_u_meets_the_tolerance),
        TEST_CASE(values_too_small_to_square_are_refused)};
    return run_in_context(argc, argv, &context, cases, sizeof cases / sizeof *cases);
}
