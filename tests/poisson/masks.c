/* Masks, and problems on which u is only defined up to a constant. */
#include "support/elimination.h"
#include "support/stencil.h"
#include "support/verdict.h"

#include <math.h>
#include <stdlib.h>

static sluice_context *context;

static bool in_ball(position place, position centre, int64_t radius) {
    int64_t square = 0;
    for (int axis = 0; axis < 3; axis++)
        square += (place.at[axis] - centre.at[axis]) * (place.at[axis] - centre.at[axis]);
    return square <= radius * radius;
}

/* The tube winds along the first axis. */
static bool in_tube_or_pocket(position place) {
    position centre = {{place.at[0], 8 + lround(3 * sin(0.3 * (double)place.at[0])), 8}};
    return in_ball(place, centre, 5) || in_ball(place, (position){{20, 18, 17}}, 3);
}

static bool in_three_slabs(position place) {
    return place.at[0] != 3 && place.at[0] != 8;
}

static bool in_three_strips(position place) {
    return place.at[1] != 2 && place.at[1] != 5;
}

static bool in_three_sheets(position place) {
    return place.at[2] != 1 && place.at[2] != 4;
}

/* Cells that meet only at edges and corners are not connected. */
static bool on_a_chessboard(position place) {
    return (place.at[0] + place.at[1] + place.at[2]) % 2 == 0;
}

static bool in_a_sponge(position place) {
    uint64_t seed = (uint64_t)((place.at[0] * 64 + place.at[1]) * 64 + place.at[2]) << 20;
    random_below(&seed, 2);
    seed ^= seed >> 29;
    return random_below(&seed, 100) < 55;
}

/* One channel, which doubles back behind walls that are a cell thick. */
static bool in_a_serpentine(position place) {
    return place.at[0] % 4 != 3 || (place.at[0] % 8 == 3 ? place.at[1] < 2 : place.at[1] > 13);
}

static bool everywhere(position place) {
    return place.at[0] >= 0;
}

static bool nowhere(position place) {
    return !everywhere(place);
}

static int64_t count_singular_parts(const equation *problem) {
    singular_parts parts = singular_parts_of(problem);
    singular_parts_free(&parts);
    return parts.count;
}

static void parts_are_singular_unless_they_meet_a_dirichlet_face_or_a_shift(void) {
    static const struct {
        equation outline;
        bool (*is_inside)(position);
        int64_t singular;
    } cases[] = {{{{12, 8, 7}, "nn,nn,nn"}, in_three_slabs, 3},
                 {{{12, 8, 7}, "dn,pp,nn"}, in_three_slabs, 2},
                 {{{12, 8, 7}, "dd,nn,pp"}, in_three_slabs, 1},
                 {{{12, 8, 7}, "nn,nd,nn"}, in_three_slabs, 0},
                 {{{12, 8, 7}, "nn,nn,nn", .shift = 0.5}, in_three_slabs, 0},
                 {{{12, 8, 7}, "pp,nn,nn"}, in_three_slabs, 2},
                 {{{12, 8, 7}, "nn,pp,nn"}, in_three_strips, 2},
                 {{{12, 8, 7}, "nn,nn,pp"}, in_three_sheets, 2},
                 {{{12, 9}, "pp,nn"}, in_three_slabs, 2},
                 {{{12, 9}, "nn,pp"}, in_three_strips, 2},
                 {{{12, 9}, "pp,nd"}, in_three_strips, 2},
                 {{{4, 4, 4}, "pp,nn,dn"}, on_a_chessboard, 24},
                 {{{19, 16}, "nn,nn"}, in_a_serpentine, 1},
                 {{{6, 7, 8}, "pp,nn,pp"}, everywhere, 1},
                 {{{6, 7, 8}, "dd,nn,pp"}, nowhere, 0}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        for (int variant = 0; variant < 2; variant++) {
            equation problem = equation_start(cases[i].outline);
            problem.first_axis_fastest = (i + variant) % 2;
            if (variant) {
                equation_add_coefficient(&problem);
                equation_add_widths(&problem);
                equation_add_face_values(&problem, 046);
            }
            equation_add_mask(&problem, cases[i].is_inside);
            CU_ASSERT_EQUAL(count_singular_parts(&problem), cases[i].singular);
            check_every_way(context, &problem);
            equation_free(&problem);
        }
}

static void a_sponge_of_many_parts(void) {
    for (int turn = 0; turn < 2 * LETTER_PAIRS; turn++) {
        equation problem = equation_start(turn % 2 ? (equation){.shape = {20, 23}}
                                                   : (equation){.shape = {11, 10, 9}});
        equation_rotate_boundaries(&problem, turn / 2);
        equation_add_mask(&problem, in_a_sponge);
        CU_ASSERT(count_singular_parts(&problem) > 1);
        check_every_way(context, &problem);
        equation_free(&problem);
    }
}

static void a_tube_and_an_isolated_pocket_each_have_zero_mean(void) {
    equation problem = equation_start((equation){.shape = {42, 24, 22}, .boundaries = "nn,nn,nn"});
    equation_add_mask(&problem, in_tube_or_pocket);
    equation_balance(&problem);
    for (int way = 2; way < WAYS; way++) {
        trial how = trial_of_way(way);
        CU_ASSERT_EQUAL(check_solve(context, &problem, &how, NULL).singular_parts, 2);
    }
    equation_free(&problem);
}

static void a_mask_has_any_real_type(void) {
    static const sluice_type types[] = {SLUICE_U8, SLUICE_I32, SLUICE_I64, SLUICE_F32, SLUICE_F64};
    equation problem = equation_start((equation){.shape = {12, 5, 6}, .boundaries = "dn,nn,pp"});
    equation_add_mask(&problem, in_three_slabs);
    equation_balance(&problem);
    double *expected = eliminate(&problem);
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        /* Values that a narrower type, or a test of the sign, would lose. */
        static const double inside[] = {128, -256, 0x1p32, 0.25, -1e-60};
        for (int64_t cell = 0; cell < problem.cells; cell++)
            problem.mask[cell] = problem.mask[cell] != 0 ? inside[i] : 0;
        check_solve(context, &problem, &(trial){.type = SLUICE_F64, .mask_type = types[i]},
                    expected);
    }
    free(expected);
    equation_free(&problem);
}

static void all_neumann_converges(void) {
    equation problem = equation_start((equation){.shape = {24, 20, 24}, .boundaries = "nn,nn,nn"});
    equation_balance(&problem);
    trial how = multigrid_f64;
    how.options.tolerance = 1e-10;
    CU_ASSERT(check_solve(context, &problem, &how, NULL).residual <= 1e-10);
    equation_free(&problem);
}

/* Without remove_mean each way must refuse f, naming the largest defect or that of another part.
 * With it, each must solve for the balanced f. */
static void check_imbalance(equation *problem, double other_defect) {
    equation balanced = *problem;
    balanced.f = malloc(problem->cells * sizeof *balanced.f);
    for (int64_t cell = 0; cell < problem->cells; cell++)
        balanced.f[cell] = problem->f[cell];
    double defect = equation_balance(&balanced);
    for (int way = 0; way < WAYS; way++) {
        trial how = trial_of_way(way);
        if (!trial_suits(&how, problem))
            continue;
        answer result = solve(context, problem, &how);
        bool named = message_has_value(defect) || message_has_value(other_defect);
        expect(result.status == SLUICE_ERROR_INPUT && named, problem, &how,
               "status %d for the defect %g, %s", result.status, defect, sluice_last_error());
        free(result.u);
        how.options.remove_mean = true;
        result = solve(context, problem, &how);
        if (check_answer(&balanced, &how, &result, NULL))
            expect(fabs(fabs(result.outcome.removed_mean / defect) - 1) < 1e-4, problem, &how,
                   "%g was removed, not %g", result.outcome.removed_mean, defect);
        free(result.u);
    }
    free(balanced.f);
    equation_free(problem);
}

static void a_constant_added_to_f_is_refused_or_removed(void) {
    static const equation outlines[] = {{.shape = {24, 20, 24}, .boundaries = "nn,nn,nn"},
                                        {.shape = {10, 9, 8}, .boundaries = "pp,pp,pp"},
                                        {.shape = {16, 9}, .boundaries = "pp,nn"}};
    for (int i = 0; i < 3; i++) {
        equation problem = equation_start(outlines[i]);
        equation_balance(&problem);
        for (int64_t cell = 0; cell < problem.cells; cell++)
            problem.f[cell] += i == 1 ? -0.004 : 0.25;
        check_imbalance(&problem, NAN);
    }
}

static void f_must_balance_the_flux_through_the_faces(void) {
    equation problem = equation_start((equation){.shape = {10, 9, 8}, .boundaries = "nn,pp,nn"});
    equation_add_widths(&problem);
    equation_balance(&problem);
    equation_add_face_values(&problem, 001);
    check_imbalance(&problem, NAN);
}

static void parts_do_not_balance_each_other(void) {
    equation problem = equation_start((equation){.shape = {12, 8, 7}, .boundaries = "nn,nn,nn"});
    equation_add_mask(&problem, in_three_slabs);
    equation_balance(&problem);
    for (int64_t cell = 0; cell < problem.cells; cell++) {
        int64_t plane = equation_position(&problem, cell).at[0];
        problem.f[cell] += plane > 3 && plane < 8 ? 0.75 : -0.5;
    }
    check_imbalance(&problem, -0.5);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(parts_are_singular_unless_they_meet_a_dirichlet_face_or_a_shift),
        TEST_CASE(a_sponge_of_many_parts),
        TEST_CASE(a_tube_and_an_isolated_pocket_each_have_zero_mean),
        TEST_CASE(a_mask_has_any_real_type),
        TEST_CASE(all_neumann_converges),
        TEST_CASE(a_constant_added_to_f_is_refused_or_removed),
        TEST_CASE(f_must_balance_the_flux_through_the_faces),
        TEST_CASE(parts_do_not_balance_each_other)};
    return run_in_context(argc, argv, &context, cases, sizeof cases / sizeof *cases);
}
