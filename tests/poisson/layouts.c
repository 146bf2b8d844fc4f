/* Where f and u may lie, and plans that serve many solves. */
#include "support/elimination.h"
#include "support/stencil.h"
#include "support/verdict.h"

#include <math.h>
#include <stdlib.h>

static sluice_context *context;

static bool off_a_rod(position place) {
    return place.at[0] != 2 || place.at[1] > 3;
}

enum { SAMPLES = 6 };

/* No two axes are alike, so that a confusion of them shows. */
static equation sample(int index) {
    static const equation outlines[] = {{{9, 6, 7}, "dn,pp,nd", {0.5, 1, 0.75}},
                                        {{11, 8}, "nn,pp", {0.5, 0.75}},
                                        {{6, 7, 5}, "pp,nd,nn", {1, 0.5, 0.75}}};
    equation problem = equation_start(outlines[index / 2]);
    problem.first_axis_fastest = index % 2;
    equation_add_widths(&problem);
    equation_add_face_values(&problem, 036);
    if (index / 2 == 2) {
        equation_add_coefficient(&problem);
        equation_add_mask(&problem, off_a_rod);
    }
    equation_balance(&problem);
    return problem;
}

static void check_arrangement(trial how) {
    for (int index = 0; index < SAMPLES; index++) {
        equation problem = sample(index);
        double *expected = eliminate(&problem);
        double *guess = equation_noise(&problem, problem.cells, -1, 1);
        for (int way = 0; way < WAYS; way++) {
            how.type = trial_of_way(way).type;
            how.method = trial_of_way(way).method;
            how.options.measures_residual = index % 2 == way % 2;
            how.options.has_guess = index % 2 != way % 2;
            how.guess = how.options.has_guess ? guess : NULL;
            if (trial_suits(&how, &problem) && (how.type == SLUICE_F64 || !how.through_stores))
                check_solve(context, &problem, &how, expected);
        }
        free(guess);
        free(expected);
        equation_free(&problem);
    }
}

static void ghost_cells_are_neither_read_nor_written(void) {
    check_arrangement((trial){.f.ghosts = 1, .u.ghosts = 2, .inputs.ghosts = 1});
    check_arrangement((trial){.u.ghosts = 1});
    check_arrangement((trial){.f.ghosts = 3});
}

static void fields_may_lie_in_another_order_than_the_plan(void) {
    check_arrangement((trial){.f.order = REVERSED_ORDER});
    check_arrangement((trial){.u = {REVERSED_ORDER, .ghosts = 1}});
    check_arrangement((trial){.inputs.order = REVERSED_ORDER});
    check_arrangement(
        (trial){.f.order = ROTATED_ORDER, .u.order = ROTATED_ORDER, .inputs.order = ROTATED_ORDER});
}

static void fields_may_be_components_of_vectors(void) {
    check_arrangement((trial){.f.gaps = 2, .u = {.ghosts = 1, .gaps = 1}, .inputs.gaps = 1});
}

static void fields_may_be_pinned_or_on_a_card(void) {
    check_arrangement((trial){.f.memory = ON_CARD, .u.memory = ON_CARD});
    check_arrangement(
        (trial){.f = {.ghosts = 1, .memory = ON_CARD}, .u = {.ghosts = 1, .memory = ON_CARD}});
    check_arrangement((trial){.f.memory = ON_CARD, .u = {.ghosts = 1, .memory = PINNED}});
    check_arrangement((trial){.u = {REVERSED_ORDER, .ghosts = 1, .memory = ON_CARD}});
}

static void fields_may_be_in_stores(void) {
    check_arrangement((trial){.through_stores = true});
}

/* Each solve has another f, other faces and another layout, and a refused one comes between. */
static void a_plan_serves_many_solves(void) {
    for (int variant = 0; variant < SAMPLES * WAYS; variant++) {
        equation problem = sample(variant / WAYS);
        trial how = trial_of_way(variant % WAYS);
        sluice_poisson *plan = NULL;
        if (trial_suits(&how, &problem))
            ASSERT_OK(make_plan(context, &problem, &how, &plan));
        for (int round = 0; plan && round < 4; round++) {
            equation next = problem;
            next.f = equation_noise(&problem, problem.cells, -1, 1);
            for (int face = 0; round % 2 && face < 6; face++) {
                next.face_values[face / 2][face % 2] = NULL;
                next.constants[face / 2][face % 2] *= round == 1 ? 0 : 2;
            }
            equation_balance(&next);
            if (round == 2)
                next.f[0] = NAN;
            how.u.ghosts = round % 2;
            answer result = solve_with(context, plan, &next, &how);
            CU_ASSERT(round == 2 ? result.status == SLUICE_ERROR_INPUT
                                 : check_answer(&next, &how, &result, NULL));
            free(result.u);
            free(next.f);
        }
        sluice_poisson_destroy(plan);
        equation_free(&problem);
    }
}

static void plans_of_one_context_take_turns(void) {
    equation problems[SAMPLES];
    sluice_poisson *plans[SAMPLES];
    const trial how = {.type = SLUICE_F64};
    for (int i = 0; i < SAMPLES; i++) {
        problems[i] = sample(i);
        ASSERT_OK(make_plan(context, &problems[i], &how, &plans[i]));
    }
    for (int turn = 0; turn < 2 * SAMPLES; turn++) {
        int i = turn % SAMPLES;
        answer result = solve_with(context, plans[i], &problems[i], &how);
        check_answer(&problems[i], &how, &result, NULL);
        free(result.u);
        if (turn >= SAMPLES) {
            sluice_poisson_destroy(plans[i]);
            equation_free(&problems[i]);
        }
    }
}

static void the_options_and_the_outcome_may_be_left_out(void) {
    for (int method = SLUICE_POISSON_AUTO; method <= SLUICE_POISSON_MULTIGRID; method++) {
        sluice_poisson_problem problem = {
            .grid = {SLUICE_F64, 2, {1, 2}}, .boundaries = "nn,dd", .method = method};
        double f[] = {-1, -5}, u[] = {NAN, NAN};
        sluice_poisson *plan = NULL;
        ASSERT_OK(sluice_poisson_create(context, &problem, &plan));
        ASSERT_OK(sluice_poisson_solve(plan, f, NULL, u, NULL, NULL, NULL));
        CU_ASSERT(fabs(u[0] - 1) < 1e-9 && fabs(u[1] - 2) < 1e-9);
        sluice_poisson_destroy(plan);
    }
}

int main(int argc, char **argv) {
    static const test_case cases[] = {TEST_CASE(ghost_cells_are_neither_read_nor_written),
                                      TEST_CASE(fields_may_lie_in_another_order_than_the_plan),
                                      TEST_CASE(fields_may_be_components_of_vectors),
                                      TEST_CASE(fields_may_be_pinned_or_on_a_card),
                                      TEST_CASE(fields_may_be_in_stores),
                                      TEST_CASE(a_plan_serves_many_solves),
                                      TEST_CASE(plans_of_one_context_take_turns),
                                      TEST_CASE(the_options_and_the_outcome_may_be_left_out)};
    return run_in_context(argc, argv, &context, cases, sizeof cases / sizeof *cases);
}
