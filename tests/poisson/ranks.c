/* The direct solver on slabs, against elimination and against one machine. */
#include "ranks_harness.h"
#include "support/elimination.h"
#include "support/slabs.h"
#include "support/stencil.h"
#include "support/verdict.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static sluice_ranks *world;
static sluice_context *context;
static const char *devices;

static bool is_last_rank(void) {
    return sluice_ranks_index(world) == sluice_ranks_count(world) - 1;
}

static int64_t planes_of(const equation *problem) {
    return problem->shape[equation_slowest_axis(problem)];
}

static trial evenly(const equation *problem, sluice_type type) {
    return (trial){.type = type,
                   .ranks = world,
                   .slab = sluice_portion_of(planes_of(problem), 1, sluice_ranks_count(world),
                                             sluice_ranks_index(world))};
}

/* Each plane goes to a random rank, out of some that may be fewer than all. */
static trial unevenly(const equation *problem, sluice_type type, uint64_t seed) {
    trial how = {.type = type, .ranks = world};
    int64_t count = sluice_ranks_count(world), choices = 1 + random_below(&seed, 2 * count);
    uint64_t owners = seed;
    for (int64_t plane = 0; plane < planes_of(problem); plane++) {
        uint64_t choice = owners + (uint64_t)random_below(&seed, choices);
        int64_t owner = random_below(&choice, count);
        how.slab.first += owner < sluice_ranks_index(world);
        how.slab.count += owner == sluice_ranks_index(world);
    }
    return how;
}

static void check_slabs(sluice_context *where, const equation *problem, const trial *how,
                        const double *expected) {
    answer result = solve_slab(where, problem, how);
    check_answer(problem, how, &result, expected);
    free(result.u);
}

static void every_kind_of_equation_on_any_cut(void) {
    static const equation outlines[] = {{.shape = {41, 6}, .spacing = {0.5, 0.8}},
                                        {.shape = {11, 4, 5}, .spacing = {0.7, 1.25, 0.5}},
                                        {.shape = {3, 4, 9}, .first_axis_fastest = true},
                                        {.shape = {7, 5}, .first_axis_fastest = true},
                                        {.shape = {19, 1}},
                                        {.shape = {2, 3, 2}},
                                        {.shape = {1, 4}}};
    enum { ALL_PERIODIC = 0, ALL_NEUMANN = 62, TURNS = LETTER_PAIRS + 2 };
    for (int i = 0; i < (int)(sizeof outlines / sizeof *outlines) * TURNS * 2; i++) {
        int turn = i % TURNS;
        equation problem = equation_start(outlines[i / TURNS / 2]);
        uint64_t seed = (uint64_t)i;
        if (turn < LETTER_PAIRS)
            equation_rotate_boundaries(&problem, turn);
        else
            equation_choose_boundaries(&problem, turn % 2 ? ALL_PERIODIC : ALL_NEUMANN);
        if (random_below(&seed, 2))
            equation_add_widths(&problem);
        if (random_below(&seed, 3))
            equation_add_face_values(&problem, (unsigned)random_below(&seed, 64));
        problem.shift = random_below(&seed, 4) ? 0 : 0.0625;
        equation_balance(&problem);
        sluice_type type = random_below(&seed, 3) ? SLUICE_F64 : SLUICE_F32;
        trial how = i % 2 ? evenly(&problem, type) : unevenly(&problem, type, seed);
        how.options.measures_residual = random_below(&seed, 3);
        how.f.ghosts = how.u.ghosts = (int)random_below(&seed, 2);
        how.u.order = random_below(&seed, 4) ? PLAN_ORDER : REVERSED_ORDER;
        how.f.memory = how.u.memory = random_below(&seed, 3) ? PAGEABLE : ON_CARD;
        double *expected = eliminate(&problem);
        check_slabs(context, &problem, &how, expected);
        free(expected);
        equation_free(&problem);
    }
}

static void check_same_as_alone(sluice_context *where, const equation *problem, const trial *how,
                                double allowed) {
    answer alone = solve(context, problem, &(trial){.type = how->type, .options = how->options});
    answer result = solve_slab(where, problem, how);
    ASSERT_OK(alone.status);
    ASSERT_OK(result.status);
    double change = relative_error(problem, result.u, alone.u);
    expect(change <= allowed, problem, how, "ranks change u by %g", change);
    CU_ASSERT_DOUBLE_EQUAL(result.outcome.removed_mean, alone.outcome.removed_mean,
                           1e-15 + allowed * fabs(alone.outcome.removed_mean));
    free(alone.u);
    free(result.u);
}

/* With f = -S, u is 1. A solver that subtracts would not see such a shift beside the links. */
static void a_tiny_shift_keeps_its_digits(void) {
    static const equation outlines[] = {{{700, 4}, "nn,pp", .shift = 0x1p-80},
                                        {{700, 4}, "pp,nn", .shift = 0x1p-80}};
    for (int i = 0; i < 2; i++) {
        equation problem = equation_start(outlines[i]);
        equation_add_widths(&problem);
        for (int64_t cell = 0; cell < problem.cells; cell++)
            problem.f[cell] = -problem.shift;
        trial how = evenly(&problem, SLUICE_F64);
        answer result = solve_slab(context, &problem, &how);
        ASSERT_OK(result.status);
        double worst = 0;
        for (int64_t cell = 0; cell < problem.cells; cell++)
            worst = fmax(worst, fabs(result.u[cell] - 1));
        expect(worst < 1e-13, &problem, &how, "u is wrong by %g", worst);
        free(result.u);
        equation_free(&problem);
    }
}

static void the_mean_is_that_of_all_slabs(void) {
    equation problem = equation_start((equation){{20, 6, 5}, "nn,pp,nn"});
    equation_balance(&problem);
    for (int64_t cell = 0; cell < 30; cell++)
        problem.f[cell] += 5;
    trial how = evenly(&problem, SLUICE_F64);
    answer refused = solve_slab(context, &problem, &how);
    ASSERT_FAILS(refused.status, SLUICE_ERROR_INPUT, "the defect is 0.25;");
    free(refused.u);
    how.options = (sluice_poisson_options){.remove_mean = true, .measures_residual = true};
    check_same_as_alone(context, &problem, &how, 1e-13);
    for (int64_t cell = 0; cell < problem.cells; cell++)
        problem.f[cell] += 0x1p30;
    check_same_as_alone(context, &problem, &how, 1e-5);
    equation_free(&problem);
}

/* Only f32's rounding is large enough for its measure to be checked closely. */
static void the_residual_is_that_of_all_slabs(void) {
    equation problem = equation_start((equation){{10, 12, 14}, "dd,pp,nn"});
    trial how = unevenly(&problem, SLUICE_F32, 3);
    how.options.tolerance = 1e-12;
    answer result = solve_slab(context, &problem, &how);
    ASSERT_FAILS(result.status, SLUICE_ERROR_CONVERGENCE, "above the tolerance");
    residual_norms norms = residual_of(&problem, result.u);
    CU_ASSERT_DOUBLE_EQUAL(result.outcome.residual * norms.f / norms.residual, 1, 0.2);
    free(result.u);
    equation_free(&problem);
}

static void close_within_budget(sluice_context *own) {
    for (int i = 0; i < sluice_device_count(own); i++) {
        sluice_device_info device = sluice_device_describe(own, i);
        CU_ASSERT(device.counters.peak_bytes <= device.budget);
    }
    ASSERT_OK(sluice_context_destroy(own));
}

static void each_rank_may_have_its_own_budget_and_tiles(void) {
    static const char *const settings[][2] = {
        {"device-memory", "256K"}, {"host-memory", "1M"}, {"tile", "7"}, {"tile", "1"}};
    static const char *const letters[] = {"dn,pp,nd", "pp,nn,pp", "nn,pp,pp", "nd,dd,nn"};
    for (int turn = 0; turn < 4; turn++) {
        equation problem = equation_start((equation){{150L * sluice_ranks_count(world), 14, 15}});
        snprintf(problem.boundaries, sizeof problem.boundaries, "%s", letters[turn]);
        equation_add_face_values(&problem, 025);
        equation_balance(&problem);
        const char *const *own = settings[(turn + sluice_ranks_index(world)) % 4];
        sluice_context *tight = open_context(devices, own[0], own[1], NULL);
        trial how = evenly(&problem, SLUICE_F64);
        how.through_stores = turn % 2;
        how.options.measures_residual = turn > 0;
        check_same_as_alone(tight, &problem, &how, 1e-12);
        close_within_budget(tight);
        equation_free(&problem);
    }
}

/* The last rank's budget is refused on all, and the one that the message names then works. */
static void the_least_budget_works(void) {
    bool has_cards = strcmp(devices, "cpu") != 0;
    equation problem = equation_start((equation){{30, 64, 80}, "nn,pp,nn"});
    equation_balance(&problem);
    trial how = evenly(&problem, SLUICE_F64);
    how.options.measures_residual = true;
    for (int turn = 0; turn <= has_cards; turn++) {
        const char *name = turn ? "device-memory" : "host-memory";
        char budget[32] = "256K";
        sluice_context *small = open_context(devices, name, is_last_rank() ? budget : "64M", NULL);
        answer result = solve_slab(small, &problem, &how);
        const char *named = strstr(sluice_last_error(), "that works is ");
        if (result.status != SLUICE_OK || !has_cards)
            CU_ASSERT_FATAL(named && sscanf(named, "that works is %31[0-9]", budget) == 1);
        free(result.u);
        close_within_budget(small);
        sluice_context *least = open_context(devices, name, is_last_rank() ? budget : "64M", NULL);
        check_slabs(least, &problem, &how, NULL);
        close_within_budget(least);
    }
    equation_free(&problem);
}

static void a_rank_sends_seven_numbers_for_each_mode(void) {
    enum { MODES = 30 * 40, SMALL_TALK = 1000 };
    equation problem = equation_start((equation){{10, 30, 40}, "dd,nn,nn"});
    trial how = evenly(&problem, SLUICE_F64);
    int64_t count = sluice_ranks_count(world), before = sluice_ranks_bytes_sent(world);
    check_slabs(context, &problem, &how, NULL);
    int64_t putting_u_together = count > 1 ? problem.cells * 8 : 0;
    int64_t sent = sluice_ranks_bytes_sent(world) - before - putting_u_together;
    CU_ASSERT(llabs(sent - 7L * 8 * MODES * (count - 1) / count) <= SMALL_TALK);
    equation_free(&problem);
}

static void check_refused(sluice_poisson *plan, const equation *problem, const trial *how,
                          const char *words) {
    answer result = solve_slab_with(context, plan, problem, how);
    ASSERT_FAILS(result.status, SLUICE_ERROR_INPUT, words);
    free(result.u);
}

static void a_failure_on_one_rank_reaches_all_and_spoils_no_plan(void) {
    static const equation outlines[] = {{{12, 4, 5}, "dd,nn,pp"}, {{4, 4, 5}, "nn,nn,pp"}};
    for (int i = 0; i < 2; i++) {
        equation problem = equation_start(outlines[i]);
        equation_balance(&problem);
        trial how = evenly(&problem, SLUICE_F64), bad = how;
        sluice_poisson *plan;
        ASSERT_OK(make_plan(context, &problem, &how, &plan));
        double *last = &problem.f[problem.cells - 1], kept = *last;
        *last = NAN;
        check_refused(plan, &problem, &how, i ? "f is NaN at (3, 3, 4)" : "f is NaN at (11, 3, 4)");
        *last = kept;
        bad.options.tolerance = how.slab.first + how.slab.count == problem.shape[0] ? -1 : 0;
        check_refused(plan, &problem, &bad, "the tolerance is -1");

        trial keen = how; /* alone, which counts for all */
        keen.options.measures_residual = how.slab.first == 0;
        how.options.measures_residual = true;
        answer result = solve_slab_with(context, plan, &problem, &keen);
        check_answer(&problem, &how, &result, NULL);
        free(result.u);
        sluice_poisson_destroy(plan);
        equation_free(&problem);
    }
}

static void bad_plans_are_refused_on_all(void) {
    equation problem = equation_start((equation){{12, 5}, "dd,nn"});
    const trial good = evenly(&problem, SLUICE_F64);
    sluice_poisson *plan;
    trial how = good;
    how.slab.count -= is_last_rank();
    ASSERT_FAILS(make_plan(context, &problem, &how, &plan), SLUICE_ERROR_INPUT, "hold 11 planes");
    how.slab.first += is_last_rank();
    ASSERT_FAILS(make_plan(context, &problem, &how, &plan), SLUICE_ERROR_INPUT, "must start at");
    problem.shift = -is_last_rank();
    ASSERT_FAILS(make_plan(context, &problem, &good, &plan), SLUICE_ERROR_INPUT, "shift is -1");
    if (sluice_ranks_count(world) > 1) {
        problem.shift = is_last_rank();
        ASSERT_FAILS(make_plan(context, &problem, &good, &plan), SLUICE_ERROR_INPUT,
                     "different shifts");
        equation_add_coefficient(&problem);
        ASSERT_FAILS(make_plan(context, &problem, &good, &plan), SLUICE_ERROR_INPUT,
                     "multigrid, which a coefficient needs, runs on one rank");
    }
    CU_ASSERT_PTR_NULL(plan);
    equation_free(&problem);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(every_kind_of_equation_on_any_cut),
        TEST_CASE(a_tiny_shift_keeps_its_digits),
        TEST_CASE(the_mean_is_that_of_all_slabs),
        TEST_CASE(the_residual_is_that_of_all_slabs),
        TEST_CASE(each_rank_may_have_its_own_budget_and_tiles),
        TEST_CASE(the_least_budget_works),
        TEST_CASE(a_rank_sends_seven_numbers_for_each_mode),
        TEST_CASE(a_failure_on_one_rank_reaches_all_and_spoils_no_plan),
        TEST_CASE(bad_plans_are_refused_on_all)};
    sluice_settings settings = sluice_settings_default();
    settings.devices = devices = devices_to_test(argc, argv);
    if (sluice_context_create(&settings, &context) != SLUICE_OK) {
        puts(sluice_last_error());
        return EXIT_FAILURE;
    }
    int status = run_on_ranks(&world, cases, sizeof cases / sizeof *cases);
    return sluice_context_destroy(context) == SLUICE_OK ? status : EXIT_FAILURE;
}
