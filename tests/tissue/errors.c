/* Wrong input is refused by name, and a failing device gives an error. */
#include "support/runs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void check_refusal(scene *of, const char *words) {
    outcome result;
    ASSERT_FAILS(try_run(open_context(devices, "tile", "9", NULL), of, 0, &result),
                 SLUICE_ERROR_INPUT, words);
    outcome_free(&result);
    scene_free(of);
}

static void the_first_bad_value_is_named_with_its_place(void) {
    static const struct {
        sluice_tissue_field field;
        double value;
        const char *text, *rule;
    } trials[] = {{SLUICE_TNF, NAN, "NaN", "it must be from 0 to 1e+12"},
                  {SLUICE_MMP8, INFINITY, "inf", "it must be from 0 to 1e+12"},
                  {SLUICE_ELASTIN, -0.25, "-0.25", "it must be from 0 to 1e+12"},
                  {SLUICE_STRESS, 0x1p40, "1.0995116e+12", "it must be from 0 to 1e+12"},
                  {SLUICE_GROUND, 3, "3", "it must be from 0 to 2"},
                  {SLUICE_BLEEDING, 255, "255", "it must be from 0 to 1"},
                  {SLUICE_CELL, 5, "5", "it must be from 0 to 4"},
                  {SLUICE_ACTIVE, 1, "1", "there is no cell there"},
                  {SLUICE_AGE, 7, "7", "there is no cell there"},
                  {SLUICE_AGE, -1, "-1", "it must be from 0 to 2047"},
                  {SLUICE_AGE, 2048, "2048", "it must be from 0 to 2047"}};
    /* The first in (z, y, x) is not in the first slab that has one. */
    static const int64_t places[][AXES] = {{2, 100, 5}, {2, 100, 16}, {3, 1, 0}, {6, 126, 16}};
    for (size_t t = 0; t < sizeof trials / sizeof *trials; t++) {
        scene made = inert_scene(shapes[1], 1);
        for (int p = 0; p < 4; p++)
            state_set(&made.given, trials[t].field, state_index(&made.given, places[p]),
                      trials[t].value);
        char words[128];
        snprintf(words, sizeof words, "%s is %s at (z, y, x) = (2, 100, 5), but %s",
                 sluice_tissue_field_name(trials[t].field), trials[t].text, trials[t].rule);
        check_refusal(&made, words);
    }
}

static void a_cell_in_the_epithelium_and_a_wound_beyond_1_are_refused(void) {
    scene made = inert_scene(shapes[0], 1);
    scene_set(&made, "epithelium.thickness=15");
    state_set(&made.given, SLUICE_CELL, 14, SLUICE_NEUTROPHIL);
    check_refusal(&made, "cell is 2 at (z, y, x) = (0, 1, 1), but the ground there is epithelium");

    made = inert_scene(shapes[0], 1);
    made.wound = calloc(made.given.patches, sizeof(float));
    made.wound[made.given.patches - 1] = 1.0000001F;
    check_refusal(&made,
                  "wound is 1.0000001 at (z, y, x) = (100, 10, 12), but it must be from 0 to 1");

    made = inert_scene(shapes[0], 1);
    made.wound = calloc(made.given.patches, sizeof(float));
    made.setup.resumes = true;
    check_refusal(&made, "takes no wound");
}

static sluice_array *scratch_of(sluice_context *context, sluice_extent extent) {
    sluice_array *made = NULL;
    ASSERT_OK(sluice_array_scratch(context, &extent, &made));
    return made;
}

static void arrays_of_the_wrong_type_or_shape_are_refused(void) {
    static const struct {
        sluice_extent extent;
        const char *words;
    } trials[] = {{{SLUICE_F64, 3, {2, 3, 4}}, "il8 must have the type f32"},
                  {{SLUICE_F32, 2, {6, 4}}, "il8 must have the 3 axes"},
                  {{SLUICE_F32, 3, {4, 3, 2}}, "il8 is 4 x 3 x 2, but must be 2 x 3 x 4"}};
    sluice_context *context = open_context(devices, NULL);
    sluice_tissue *world = NULL;
    ASSERT_OK(sluice_tissue_create(context, &(sluice_tissue_setup){.shape = {2, 3, 4}}, 1, &world));
    for (int t = 0; t < 3; t++) {
        sluice_tissue_setup setup = {.shape = {2, 3, 4}};
        setup.fields[SLUICE_TNF] = scratch_of(context, (sluice_extent){SLUICE_F32, 3, {2, 3, 4}});
        setup.fields[SLUICE_IL8] = scratch_of(context, trials[t].extent);
        ASSERT_FAILS(sluice_tissue_check(&setup), SLUICE_ERROR_INPUT, trials[t].words);
        ASSERT_FAILS(sluice_tissue_export(world, NULL, setup.fields), SLUICE_ERROR_INPUT,
                     trials[t].words);
        ASSERT_OK(destroy_arrays(setup.fields));
    }
    sluice_tissue_destroy(world);
    ASSERT_OK(sluice_context_destroy(context));
}

static void impossible_setups_are_refused(void) {
    static const sluice_dose not_a_chemical = {SLUICE_COLLAGEN, 1, 1};
    static const sluice_tissue_setup setups[] = {
        {.shape = {0, 3, 4}},
        {.shape = {2, -1, 4}},
        {.shape = {2, 3, SLUICE_MAX_TISSUE_SIDE + 1}},
        {.shape = {SLUICE_MAX_TISSUE_SIDE, SLUICE_MAX_TISSUE_SIDE, SLUICE_MAX_TISSUE_SIDE}},
        {.shape = {2, 3, 4}, .resumes = true, .tick = -1},
        {.shape = {2, 3, 4}, .resumes = true, .tick = SLUICE_MAX_TICKS + 1},
        {.shape = {2, 3, 4}, .dose_count = 1},
        {.shape = {2, 3, 4}, .doses = &not_a_chemical, .dose_count = 1}};
    sluice_context *context = open_context(devices, NULL);
    for (size_t s = 0; s < sizeof setups / sizeof *setups; s++) {
        sluice_tissue *world = NULL;
        CU_ASSERT_EQUAL(sluice_tissue_create(context, &setups[s], 1, &world), SLUICE_ERROR_INPUT);
        CU_ASSERT_PTR_NULL(world);
    }
    ASSERT_OK(sluice_context_destroy(context));
}

static void parameters_are_refused_by_name(void) {
    static const sluice_parameter other = {.name = "speed", .unit = "", .most = 1, .meaning = ""};
    static const sluice_parameter_table others = {&other, 1};
    scene made = default_scene(shapes[0], 1);
    ASSERT_FAILS(sluice_parameters_set(made.parameters, "tfn.half_life", 1), SLUICE_ERROR_INPUT,
                 "tfn.half_life");
    ASSERT_FAILS(sluice_parameters_set(made.parameters, "tnf.halflife", 1), SLUICE_ERROR_INPUT,
                 "tnf.half_life");
    ASSERT_FAILS(sluice_parameters_set(made.parameters, "il6.diffusion", -1), SLUICE_ERROR_INPUT,
                 "il6.diffusion");
    set_spread(&made, SLUICE_IL6, 501);
    check_refusal(&made, "il6.diffusion");

    sluice_parameters *of_another_model = NULL;
    ASSERT_OK(sluice_parameters_create(&others, &of_another_model));
    ASSERT_FAILS(sluice_tissue_check(
                     &(sluice_tissue_setup){.shape = {2, 3, 4}, .parameters = of_another_model}),
                 SLUICE_ERROR_INPUT, "parameters");
    sluice_parameters_destroy(of_another_model);
}

static sluice_status refuse_request(void *self, const sluice_store_request *request) {
    (void)self, (void)request;
    return sluice_fail(SLUICE_ERROR_IO, "the disk is gone");
}

static void a_world_outlives_wrong_calls_and_a_failed_export(void) {
    static const sluice_tissue_sample samples[] = {{{0, 1, 0}, {1, 1, 1}},
                                                   {{-1, 0, 0}, {0}},
                                                   {{0}, {1, 1, 2}},
                                                   {{0}, {-1, 1, 1}},
                                                   {{0}, {1, INT64_MAX, 1}}};
    scene lively = lively_scene(shapes[0], 1);
    outcome expected = run_plainly(&lively, 2);
    sluice_context *context = open_context(devices, "tile", "20", NULL);
    sluice_tissue *world = make_world(context, &lively), *unmade = NULL;
    state last = state_to_fill(shapes[0]);
    for (int s = 0; s < 5; s++)
        ASSERT_FAILS(try_export(context, world, &samples[s], &last), SLUICE_ERROR_INPUT,
                     "not all within");
    series_row rows[2];
    CU_ASSERT_EQUAL(sluice_tissue_advance(world, -1, rows), SLUICE_ERROR_INPUT);
    CU_ASSERT_EQUAL(sluice_tissue_advance(world, INT64_MAX, rows), SLUICE_ERROR_INPUT);

    sluice_tissue_setup setup = lively.setup;
    sluice_extent extent = state_extent(&last, SLUICE_CELL);
    ASSERT_OK(sluice_array_from_store(
        context, &extent, &(sluice_store){.read = refuse_request, .write = refuse_request},
        &setup.fields[SLUICE_CELL]));
    ASSERT_FAILS(sluice_tissue_create(context, &setup, 1, &unmade), SLUICE_ERROR_IO,
                 "the disk is gone");
    ASSERT_FAILS(sluice_tissue_export(world, NULL, setup.fields), SLUICE_ERROR_IO,
                 "the disk is gone");
    destroy_arrays(setup.fields);

    ASSERT_OK(sluice_tissue_advance(world, 2, rows));
    ASSERT_OK(try_export(context, world, NULL, &last));
    CU_ASSERT(same_states(&last, &expected.last));
    sluice_tissue_destroy(world);
    ASSERT_OK(sluice_context_destroy(context));
    state_free(&last);
    outcome_free(&expected);
    scene_free(&lively);
}

/* Faults come later and later, and the last after the run. An early one may be survived too. */
static void a_fault_on_a_card_gives_an_error_or_the_right_result(void) {
    scene lively = lively_scene((int64_t[]){3, 101, 5}, 2);
    state_set_all(&lively.given, SLUICE_STRESS, 0.5);
    outcome expected = run_plainly(&lively, 3), result;
    for (sluice_sim_fault fault = SLUICE_SIM_FAIL_COPY; fault <= SLUICE_SIM_FAIL_PINNING; fault++) {
        sluice_status status = SLUICE_ERROR_DEVICE;
        int failures = 0;
        for (int64_t after = 0; after < 10000; after += 1 + after / 2) {
            sluice_context *context = open_context(strstr(devices, "sim") ? devices : "sim",
                                                   "device-memory", "90K", "tile", "8", NULL);
            configure_sims(context, (sluice_sim_behaviour){.fault = fault, .fault_after = after});
            status = try_run(context, &lively, 3, &result);
            CU_ASSERT(status == SLUICE_OK ? same_outcomes(&result, &expected)
                                          : status != SLUICE_ERROR_INPUT);
            failures += status != SLUICE_OK;
            outcome_free(&result);
        }
        CU_ASSERT(status == SLUICE_OK && (failures > 8 || fault > SLUICE_SIM_FAIL_LAUNCH));
    }
    outcome_free(&expected);
    scene_free(&lively);
}

static void a_lost_world_gives_nothing(void) {
    scene lively = lively_scene(shapes[1], 3);
    sluice_context *context = open_context("sim", "tile", "16", NULL);
    sluice_tissue *world = make_world(context, &lively);
    series_row rows[3];
    ASSERT_OK(sluice_tissue_measure(world, rows[0]));
    configure_sims(context,
                   (sluice_sim_behaviour){.fault = SLUICE_SIM_FAIL_LAUNCH, .fault_after = 20});
    CU_ASSERT_EQUAL(sluice_tissue_advance(world, 3, rows), SLUICE_ERROR_DEVICE);
    state last = state_to_fill(shapes[1]);
    CU_ASSERT_EQUAL(try_export(context, world, NULL, &last), SLUICE_ERROR_DEVICE);
    series_row later;
    rows[0][0] = rows[1][0] = rows[2][0] = -1;
    for (int call = 0; call < 20; call++) {
        CU_ASSERT_EQUAL(sluice_tissue_measure(world, later), SLUICE_ERROR_DEVICE);
        CU_ASSERT_EQUAL(sluice_tissue_advance(world, 1, &later), SLUICE_ERROR_DEVICE);
    }
    /* The failed call's rows could be gone by now. */
    CU_ASSERT(rows[0][0] == -1 && rows[1][0] == -1 && rows[2][0] == -1);
    sluice_tissue_destroy(world);
    ASSERT_OK(sluice_context_destroy(context));
    state_free(&last);
    scene_free(&lively);
}

int main(int count, char **arguments) {
    static const test_case cases[] = {
        TEST_CASE(the_first_bad_value_is_named_with_its_place),
        TEST_CASE(a_cell_in_the_epithelium_and_a_wound_beyond_1_are_refused),
        TEST_CASE(arrays_of_the_wrong_type_or_shape_are_refused),
        TEST_CASE(impossible_setups_are_refused),
        TEST_CASE(parameters_are_refused_by_name),
        TEST_CASE(a_world_outlives_wrong_calls_and_a_failed_export),
        TEST_CASE(a_fault_on_a_card_gives_an_error_or_the_right_result),
        TEST_CASE(a_lost_world_gives_nothing)};
    choose_devices(count, arguments);
    return RUN_TESTS(cases);
}
