/* One seed gives the same bits, however and wherever the world is run. */
#include "support/runs.h"

#include <stdlib.h>
#include <string.h>

enum { TICKS = 4 };

/* Gives the plan that it ran with. */
static sluice_tissue_plan check_same(sluice_context *context, const scene *of,
                                     const outcome *expected) {
    sluice_settings settings = *sluice_context_settings(context);
    outcome result = run_on(context, of, expected->ticks);
    bool same = same_outcomes(&result, expected);
    if (!same)
        printf(" (%lld x %lld x %lld, slabs of %lld, %lld ticks a trip, tile %lld, budgets %lld "
               "and %lld)",
               (long long)of->setup.shape[Z], (long long)of->setup.shape[Y],
               (long long)of->setup.shape[X], (long long)result.plan.slab_planes,
               (long long)result.plan.ticks_a_trip, (long long)settings.tile,
               (long long)settings.device_memory, (long long)settings.host_memory);
    CU_ASSERT(same);
    outcome_free(&result);
    return result.plan;
}

static void tiles_do_not_matter(void) {
    static const char *const tiles[] = {"1", "13", "40"};
    for (int s = 0; s < SHAPES; s++) {
        scene lively = lively_scene(shapes[s], s);
        outcome expected = run_plainly(&lively, TICKS);
        for (int t = s % 2; t < 2 + s % 2; t++) {
            sluice_tissue_plan plan =
                check_same(open_context(devices, "tile", tiles[t], NULL), &lively, &expected);
            CU_ASSERT(s >= LONG_SHAPES || t > 1 || plan.slab_planes < 20);
        }
        outcome_free(&expected);
        scene_free(&lively);
    }
}

static void streams_and_delays_do_not_matter(void) {
    static const char *const streams[] = {"0", "1", "2", "8"}, *const movers[] = {"1", "3"};
    scene lively = lively_scene(shapes[1], 11);
    outcome expected = run_plainly(&lively, TICKS);
    for (int i = 0; i < 4; i++) {
        sluice_context *context = open_context(devices, "streams", streams[i], "movers",
                                               movers[i % 2], "tile", "16", NULL);
        configure_sims(context, (sluice_sim_behaviour){.seed = i, .max_delay_us = 200});
        check_same(context, &lively, &expected);
    }
    outcome_free(&expected);
    scene_free(&lively);
}

/* Smaller worlds are left to one thread. */
static void threads_do_not_matter(void) {
    static const char *const threads[] = {"2", "3"};
    scene lively = lively_scene((int64_t[]){23, 79, 59}, 12);
    outcome expected = run_plainly(&lively, 3);
    for (int i = 0; i < 2; i++)
        check_same(open_context(devices, "threads", threads[i], NULL), &lively, &expected);
    outcome_free(&expected);
    scene_free(&lively);
}

static void budgets_do_not_matter(void) {
    for (int s = 0; s < 2; s++) {
        scene lively = lively_scene(s ? shapes[1] : (int64_t[]){67, 3, 53}, 13);
        outcome expected = run_plainly(&lively, 2);
        int64_t least = least_budget(&lively);
        for (int64_t budget = least; budget < 3 * expected.plan.bytes; budget *= 3) {
            sluice_tissue_plan plan =
                check_same(open_with_budget(devices, budget), &lively, &expected);
            CU_ASSERT(budget > least || plan.streams);
        }
        outcome_free(&expected);
        scene_free(&lively);
    }
}

static const int64_t long_shape[AXES] = {3, 1201, 7};

/* Each card has room for 3/4 of its share of such a world. */
static sluice_context *open_for_long_trips(const outcome *expected) {
    int sharers = strstr(devices, "sim,sim") ? 2 : 1;
    return open_with_tile(devices, expected->plan.bytes * 3 / 4 / sharers, 13);
}

static void several_ticks_a_trip_do_not_matter(void) {
    scene lively = lively_scene(long_shape, 19);
    outcome expected = run_plainly(&lively, 11);
    sluice_tissue_plan plan = check_same(open_for_long_trips(&expected), &lively, &expected);
    CU_ASSERT(plan.streams && plan.ticks_a_trip > 1);
    outcome_free(&expected);
    scene_free(&lively);
}

static void random_worlds_with_random_settings_are_the_same(void) {
    static const double widest[] = {1, 3, 10, 60};
    uint64_t random = 1;
    for (int trial = 0; trial < 12; trial++) {
        int64_t shape[AXES];
        for (int axis = 0; axis < AXES; axis++)
            shape[axis] = 1 + random_below(&random, axis == trial % AXES ? 150 : 12);
        scene lively = lively_scene(shape, random);
        for (int c = 0; c < SLUICE_CHEMICAL_COUNT; c++)
            set_spread(&lively, c, widest[trial % 4] * (double)random_below(&random, 9) / 8);
        scene_set(&lively, "neutrophil.speed=1000");
        ASSERT_OK(sluice_parameters_set(lively.parameters, "cells.longest_step",
                                        (double)(1 + random_below(&random, 7))));
        outcome expected = run_plainly(&lively, 2 + random_below(&random, 3));
        int64_t budget = least_budget(&lively) + random_below(&random, 2 * expected.plan.bytes);
        int64_t tile = random_below(&random, 2) ? SLUICE_AUTO : 1 + random_below(&random, 40);
        check_same(open_with_tile(devices, budget, tile), &lively, &expected);
        outcome_free(&expected);
        scene_free(&lively);
    }
}

static void the_least_budget_that_is_named_is_the_least_that_works(void) {
    for (int s = LONG_SHAPES - 1; s < SHAPES; s++) {
        scene lively = lively_scene(shapes[s], 14);
        if (s % 2) {
            set_spread(&lively, SLUICE_IL8, 40);
            state_set_all(&lively.given, SLUICE_ELASTIN, 0.5);
        }
        outcome expected = run_plainly(&lively, 1), refused;
        int64_t least = least_budget(&lively);
        check_same(open_with_budget(devices_without_fallback(), least), &lively, &expected);
        int64_t less = least - 4; /* the host's is shared out in quarters */
        if (less >= smallest_budget()) {
            ASSERT_FAILS(
                try_run(open_with_budget(devices_without_fallback(), less), &lively, 1, &refused),
                SLUICE_ERROR_INPUT, "that works is");
            outcome_free(&refused);
        }
        outcome_free(&expected);
        scene_free(&lively);
    }
}

static void a_world_that_fits_neither_card_nor_host_spills(void) {
    scene lively = lively_scene((int64_t[]){7, 1201, 13}, 15);
    outcome expected = run_plainly(&lively, 3);
    sluice_context *context =
        open_context(devices, "device-memory", "2M", "host-memory", "4M", NULL);
    CU_ASSERT(check_same(context, &lively, &expected).streams);
    outcome_free(&expected);
    scene_free(&lively);
}

/* With measurements and exports between them. */
static void advancing_in_pieces_changes_nothing(void) {
    static const int64_t pieces[] = {1, 0, 2, 5, 1, 3};
    scene lively = lively_scene(long_shape, 16);
    outcome expected = run_plainly(&lively, 12);
    sluice_context *context = open_for_long_trips(&expected);
    sluice_tissue *world = make_world(context, &lively);
    state last = state_to_fill(lively.setup.shape);
    for (int p = 0; p < 6; p++) {
        series_row rows[5];
        int64_t before = sluice_tissue_tick(world);
        ASSERT_OK(sluice_tissue_advance(world, pieces[p], rows));
        CU_ASSERT_EQUAL(sluice_tissue_tick(world), before + pieces[p]);
        CU_ASSERT(same_rows(rows, expected.rows + before + 1, pieces[p]));
        ASSERT_OK(p % 2 ? try_export(context, world, NULL, &last)
                        : sluice_tissue_measure(world, rows[0]));
    }
    CU_ASSERT(same_states(&last, &expected.last));
    sluice_tissue_destroy(world);
    ASSERT_OK(sluice_context_destroy(context));
    state_free(&last);
    outcome_free(&expected);
    scene_free(&lively);
}

static void check_resuming(scene *of) {
    outcome whole = run_plainly(of, 20), first = run_on(open_context(devices, NULL), of, 10);
    of->given = first.last;
    of->setup.resumes = true;
    of->setup.tick = 10;
    outcome second = run_on(open_context(devices, "tile", "17", NULL), of, 10);
    CU_ASSERT(same_states(&second.last, &whole.last));
    CU_ASSERT(same_rows(second.rows + 1, whole.rows + 11, 10));
    free(first.rows);
    outcome_free(&second);
    outcome_free(&whole);
    scene_free(of);
}

static void ten_ticks_and_ten_more_are_twenty(void) {
    for (int s = 0; s < 2; s++) {
        scene made = s == 0 ? default_scene(shapes[s], 17) : lively_scene(shapes[s], 17);
        check_resuming(&made);
    }
}

static void levels_beyond_what_may_be_given_still_resume(void) {
    static const sluice_dose doses[] = {{SLUICE_TNF, 0, 1e12}, {SLUICE_TNF, 1, 1e12}};
    scene flooded = lively_scene(shapes[3], 18);
    flooded.setup.doses = doses;
    flooded.setup.dose_count = 2;
    scene_set(&flooded, "tnf.half_life=inf");
    check_resuming(&flooded);
}

static void another_seed_gives_another_world(void) {
    scene lively = lively_scene(shapes[0], 1);
    outcome first = run_on(open_context(devices, NULL), &lively, 2);
    lively.setup.seed += (uint64_t)1 << 40;
    outcome second = run_on(open_context(devices, NULL), &lively, 2);
    CU_ASSERT(memcmp(first.last.fields[SLUICE_CELL], second.last.fields[SLUICE_CELL],
                     first.last.patches) != 0);
    outcome_free(&first);
    outcome_free(&second);
    scene_free(&lively);
}

int main(int count, char **arguments) {
    static const test_case cases[] = {
        TEST_CASE(tiles_do_not_matter),
        TEST_CASE(streams_and_delays_do_not_matter),
        TEST_CASE(threads_do_not_matter),
        TEST_CASE(budgets_do_not_matter),
        TEST_CASE(several_ticks_a_trip_do_not_matter),
        TEST_CASE(random_worlds_with_random_settings_are_the_same),
        TEST_CASE(the_least_budget_that_is_named_is_the_least_that_works),
        TEST_CASE(a_world_that_fits_neither_card_nor_host_spills),
        TEST_CASE(advancing_in_pieces_changes_nothing),
        TEST_CASE(ten_ticks_and_ten_more_are_twenty),
        TEST_CASE(levels_beyond_what_may_be_given_still_resume),
        TEST_CASE(another_seed_gives_another_world)};
    choose_devices(count, arguments);
    return RUN_TESTS(cases);
}
