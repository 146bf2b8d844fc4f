/* Both methods and precisions against elimination, on every kind of unmasked equation. */
#include "support/elimination.h"
#include "support/stencil.h"
#include "support/verdict.h"

#include <math.h>
#include <stdlib.h>

static sluice_context *context;

enum { EVERY_FACE = 077, SOME_FACES = 031 };

static void check_and_free(equation *problem) {
    check_every_way(context, problem);
    equation_free(problem);
}

static void check_every_boundary(equation outline) {
    int choices = LETTER_PAIRS * LETTER_PAIRS * (outline.shape[2] ? LETTER_PAIRS : 1);
    for (int choice = 0; choice < choices; choice++) {
        equation problem = equation_start(outline);
        equation_choose_boundaries(&problem, choice);
        check_and_free(&problem);
    }
}

static void every_choice_of_letters_in_2d(void) {
    check_every_boundary((equation){.shape = {13, 18}});
}

static void every_choice_of_letters_in_3d(void) {
    check_every_boundary((equation){.shape = {6, 5, 7}, .spacing = {0.5, 0.75, 0.625}});
}

static void every_pair_on_every_axis_of_15_by_16_by_17(void) {
    for (int turn = 0; turn < LETTER_PAIRS; turn++) {
        equation problem = equation_start((equation){.shape = {15, 16, 17}});
        equation_rotate_boundaries(&problem, turn);
        check_and_free(&problem);
    }
}

static void short_odd_and_prime_axes(void) {
    static const equation outlines[] = {
        {.shape = {1, 1}},     {.shape = {1, 9}},    {.shape = {11, 1}},   {.shape = {2, 2}},
        {.shape = {2, 13}},    {.shape = {37, 3}},   {.shape = {1, 1, 1}}, {.shape = {2, 2, 2}},
        {.shape = {1, 7, 4}},  {.shape = {5, 1, 2}}, {.shape = {2, 9, 1}}, {.shape = {1, 1, 19}},
        {.shape = {17, 1, 1}}, {.shape = {3, 2, 31}}};
    for (size_t i = 0; i < sizeof outlines / sizeof *outlines; i++)
        for (int turn = 0; turn < LETTER_PAIRS; turn++) {
            equation problem = equation_start(outlines[i]);
            equation_rotate_boundaries(&problem, turn);
            equation_add_face_values(&problem, turn % 2 ? SOME_FACES : 0);
            check_and_free(&problem);
        }
}

/* Varies an equation in 2-D and 3-D, in both orders, with each pair of letters on each axis, and
 * with the two sets of letters that are singular. */
static void check_variants(void (*vary)(equation *)) {
    static const equation outlines[] = {{.shape = {14, 11}, .spacing = {0.5, 0.8}},
                                        {.shape = {9, 6, 7}, .spacing = {0.7, 1.25, 0.5}}};
    enum { ALL_PERIODIC = 0, ALL_NEUMANN = 62 };
    for (int variant = 0; variant < 4; variant++)
        for (int turn = 0; turn < LETTER_PAIRS + 2; turn++) {
            equation problem = equation_start(outlines[variant / 2]);
            problem.first_axis_fastest = variant % 2;
            if (turn < LETTER_PAIRS)
                equation_rotate_boundaries(&problem, turn);
            else
                equation_choose_boundaries(&problem, turn % 2 ? ALL_PERIODIC : ALL_NEUMANN);
            vary(&problem);
            check_and_free(&problem);
        }
}

static void add_shift(equation *problem) {
    problem->shift = problem->first_axis_fastest ? 0.0625 : 300;
}

static void add_constants(equation *problem) {
    equation_add_face_values(problem, 0);
}

static void add_datasets(equation *problem) {
    equation_add_face_values(problem, EVERY_FACE);
}

static void add_widths_and_face_values(equation *problem) {
    equation_add_widths(problem);
    equation_add_face_values(problem, SOME_FACES);
}

static void add_everything(equation *problem) {
    add_widths_and_face_values(problem);
    equation_add_coefficient(problem);
    problem->shift = problem->first_axis_fastest ? 0.25 : 0;
}

static void a_shift(void) {
    check_variants(add_shift);
}

static void constants_on_the_faces(void) {
    check_variants(add_constants);
}

static void datasets_on_the_faces(void) {
    check_variants(add_datasets);
}

static void a_stretched_slowest_axis(void) {
    check_variants(add_widths_and_face_values);
}

static void a_coefficient(void) {
    check_variants(equation_add_coefficient);
}

static void a_coefficient_with_widths_and_face_values(void) {
    check_variants(add_everything);
}

static void the_faces_alone_drive_u_when_f_is_zero(void) {
    for (int driven = 0; driven < 2; driven++) {
        equation problem = equation_start((equation){.shape = {8, 9, 6}, .boundaries = "dn,pp,nd"});
        for (int64_t cell = 0; cell < problem.cells; cell++)
            problem.f[cell] = 0;
        if (driven)
            equation_add_face_values(&problem, SOME_FACES);
        check_and_free(&problem);
    }
}

/* Squares of such values leave the range of f32. */
static void the_units_do_not_matter(void) {
    for (int power = -70; power <= 70; power += 140) {
        double h = power < 0 ? 0x1p17 : 0x1p-17;
        equation problem = equation_start(
            (equation){.shape = {8, 9, 6}, .boundaries = "dn,pp,nn", .spacing = {h, h, h}});
        for (int64_t cell = 0; cell < problem.cells; cell++)
            problem.f[cell] = ldexp(problem.f[cell], power);
        check_and_free(&problem);
    }
}

static void auto_is_direct_unless_there_is_a_coefficient(void) {
    equation problem =
        equation_start((equation){.shape = {7, 8, 9}, .boundaries = "dd,nn,pp", .shift = 1});
    const trial how = {.type = SLUICE_F64};
    equation_add_widths(&problem);
    CU_ASSERT_EQUAL(check_solve(context, &problem, &how, NULL).method, SLUICE_POISSON_FFT);
    equation_add_coefficient(&problem);
    CU_ASSERT_EQUAL(check_solve(context, &problem, &how, NULL).method, SLUICE_POISSON_MULTIGRID);
    equation_free(&problem);
}

static void the_direct_solver_measures_its_residual_when_asked(void) {
    for (int variant = 0; variant < 2 * LETTER_PAIRS; variant++) {
        equation problem = equation_start((equation){.shape = {12, 7, 10}});
        equation_rotate_boundaries(&problem, variant / 2);
        equation_balance(&problem);
        trial how = trial_of_way(variant % 2);
        how.options.measures_residual = variant < LETTER_PAIRS;
        how.options.tolerance = how.options.measures_residual ? 0 : 1e-4;
        sluice_poisson_outcome outcome = check_solve(context, &problem, &how, NULL);
        CU_ASSERT(outcome.residual > 0 && outcome.residual < 1e-4 && outcome.cycles == 0);
        equation_free(&problem);
    }
}

static void f32_periodic_periodic_neumann_has_zero_mean(void) {
    equation problem = equation_start((equation){.shape = {40, 36, 44}, .boundaries = "pp,pp,nn"});
    equation_balance(&problem);
    for (int variant = 0; variant < 4; variant++) {
        problem.first_axis_fastest = variant / 2;
        trial how = trial_of_way(2 * (variant % 2) + 1);
        CU_ASSERT_EQUAL(check_solve(context, &problem, &how, NULL).singular_parts, 1);
    }
    equation_free(&problem);
}

/* Recurrences in f32 would lose the low modes of so long an axis, which a residual does not show.
 */
static void f32_keeps_the_low_modes_of_a_long_axis(void) {
    for (int choice = 0; choice < LETTER_PAIRS; choice++) {
        equation problem = equation_start((equation){.shape = {1024, 4}, .spacing = {1, 256}});
        equation_choose_boundaries(&problem, choice);
        equation_balance(&problem);
        double *expected = eliminate(&problem);
        trial how = trial_of_way(1);
        check_solve(context, &problem, &how, expected);
        free(expected);
        equation_free(&problem);
    }
}

int main(int argc, char **argv) {
    static const test_case cases[] = {TEST_CASE(every_choice_of_letters_in_2d),
                                      TEST_CASE(every_choice_of_letters_in_3d),
                                      TEST_CASE(every_pair_on_every_axis_of_15_by_16_by_17),
                                      TEST_CASE(short_odd_and_prime_axes),
                                      TEST_CASE(a_shift),
                                      TEST_CASE(constants_on_the_faces),
                                      TEST_CASE(datasets_on_the_faces),
                                      TEST_CASE(a_stretched_slowest_axis),
                                      TEST_CASE(a_coefficient),
                                      TEST_CASE(a_coefficient_with_widths_and_face_values),
                                      TEST_CASE(the_faces_alone_drive_u_when_f_is_zero),
                                      TEST_CASE(the_units_do_not_matter),
                                      TEST_CASE(auto_is_direct_unless_there_is_a_coefficient),
                                      TEST_CASE(the_direct_solver_measures_its_residual_when_asked),
                                      TEST_CASE(f32_periodic_periodic_neumann_has_zero_mean),
                                      TEST_CASE(f32_keeps_the_low_modes_of_a_long_axis)};
    return run_in_context(argc, argv, &context, cases, sizeof cases / sizeof *cases);
}
