/* Each member of an ensemble gives the rows of a run alone. */
#include "support/runs.h"

#include <stdlib.h>

enum { MEMBERS = 11, TICKS = 5 };

static scene scenes[MEMBERS];
static sluice_tissue_setup members[MEMBERS];
static series_row rows[MEMBERS][TICKS + 1];

static void make_members(void) {
    for (int m = 0; m < MEMBERS; m++) {
        scenes[m] = lively_scene(shapes[m % SHAPES], m / 2);
        scene_set(&scenes[m], m % 2 ? "treatment=speech" : "injury=phonotrauma");
        set_spread(&scenes[m], SLUICE_TNF, m % 4);
        members[m] = scenes[m].setup;
    }
}

static void free_members(void) {
    for (int m = 0; m < MEMBERS; m++)
        scene_free(&scenes[m]);
}

static void check_members(int64_t ticks) {
    for (int m = 0; m < MEMBERS; m++) {
        outcome alone = run_plainly(&scenes[m], ticks);
        CU_ASSERT(same_rows((series_row *)rows + m * (ticks + 1), alone.rows, ticks + 1));
        outcome_free(&alone);
    }
}

static void note_progress(void *data, int64_t done) {
    int64_t *last = data;
    CU_ASSERT(done >= *last);
    *last = done;
}

static void check_ensemble(sluice_context *context, int64_t ticks) {
    int64_t done = 0;
    ASSERT_OK(sluice_tissue_run_ensemble(context, members, MEMBERS, ticks, (series_row *)rows,
                                         note_progress, &done));
    CU_ASSERT_EQUAL(done, MEMBERS * ticks);
    check_members(ticks);
    ASSERT_OK(sluice_context_destroy(context));
}

static void members_equal_runs_alone(void) {
    make_members();
    check_ensemble(open_context(devices, NULL), TICKS);
    check_ensemble(open_context(devices, NULL), 0);
    free_members();
}

static void a_budget_for_one_member_is_enough(void) {
    make_members();
    int64_t budget = 0;
    for (int m = 0; m < MEMBERS; m++) {
        int64_t own = least_budget(&scenes[m]);
        budget = own > budget ? own : budget;
    }
    check_ensemble(open_with_budget(devices, budget), 2);
    free_members();
}

static void members_may_share_an_array(void) {
    sluice_context *context = open_context(devices, NULL);
    sluice_array *arrays[SLUICE_FIELD_COUNT];
    for (int m = 0; m < MEMBERS; m++) {
        scenes[m] = lively_scene(shapes[3], m);
        for (int64_t i = 0; i < scenes[m].given.patches; i++)
            state_set(&scenes[m].given, SLUICE_STRESS, i, (double)(i % 7) / 7);
    }
    state_wrap(context, &scenes[0].given, arrays);
    for (int m = 0; m < MEMBERS; m++) {
        members[m] = scenes[m].setup;
        members[m].fields[SLUICE_STRESS] = arrays[SLUICE_STRESS];
    }
    ASSERT_OK(sluice_tissue_run_ensemble(context, members, MEMBERS, TICKS, (series_row *)rows, NULL,
                                         NULL));
    check_members(TICKS);
    ASSERT_OK(destroy_arrays(arrays));
    ASSERT_OK(sluice_context_destroy(context));
    free_members();
}

static void a_wrong_member_is_refused_before_any_runs(void) {
    make_members();
    scene_set(&scenes[MEMBERS - 1], "il6.diffusion=1e8");
    sluice_context *context = open_context(devices, NULL);
    ASSERT_FAILS(sluice_tissue_run_ensemble(context, members, MEMBERS, TICKS, (series_row *)rows,
                                            NULL, NULL),
                 SLUICE_ERROR_INPUT, "il6.diffusion");
    CU_ASSERT_EQUAL(sluice_context_totals(context).tasks, 0);
    ASSERT_OK(sluice_context_destroy(context));
    free_members();
}

static void a_fault_on_a_card_ends_it(void) {
    make_members();
    for (int64_t after = 0; after < 100; after += 23) {
        sluice_context *context = open_context("sim", NULL);
        configure_sims(
            context, (sluice_sim_behaviour){.fault = SLUICE_SIM_FAIL_LAUNCH, .fault_after = after});
        CU_ASSERT_EQUAL(sluice_tissue_run_ensemble(context, members, MEMBERS, TICKS,
                                                   (series_row *)rows, NULL, NULL),
                        SLUICE_ERROR_DEVICE);
        ASSERT_OK(sluice_context_destroy(context));
    }
    free_members();
}

int main(int count, char **arguments) {
    static const test_case cases[] = {
        TEST_CASE(members_equal_runs_alone), TEST_CASE(a_budget_for_one_member_is_enough),
        TEST_CASE(members_may_share_an_array), TEST_CASE(a_wrong_member_is_refused_before_any_runs),
        TEST_CASE(a_fault_on_a_card_ends_it)};
    choose_devices(count, arguments);
    return RUN_TESTS(cases);
}
