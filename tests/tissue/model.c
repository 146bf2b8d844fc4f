/* The model as a whole: its anatomy, its limits, and how it answers doses and smaller patches. */
#include "support/runs.h"

#include <float.h>
#include <math.h>

enum { DAY = SLUICE_TICKS_A_DAY };

static outcome run_with(const int64_t shape[AXES], const char *settings, int64_t ticks) {
    scene world = default_scene(shape, 11);
    scene_set(&world, settings);
    outcome run = run_plainly(&world, ticks);
    scene_free(&world);
    return run;
}

static void anatomy_has_its_physical_sizes_at_any_patch_size(void) {
    static const char *const sizes[] = {"patch_size=24", "patch_size=15", "patch_size=7.5"};
    static const int64_t sides[] = {25, 40, 80};
    for (int i = 0; i < 3; i++) {
        int64_t side = sides[i];
        scene world = default_scene((const int64_t[]){side, side, side}, 1);
        scene_set(&world, sizes[i]);
        scene_set(&world, "injury=none epithelium.thickness=120 capillary.spacing=100 "
                          "fibroblast.density=30000");
        outcome run = run_plainly(&world, 0);
        /* In 600 um: below the epithelium five layers of capillaries, and six in each. */
        CU_ASSERT_EQUAL(state_count(&run.last, SLUICE_GROUND, SLUICE_EPITHELIUM),
                        run.last.patches / 5);
        CU_ASSERT_EQUAL(state_count(&run.last, SLUICE_GROUND, SLUICE_CAPILLARY), 5 * side * 6);
        double lamina = (double)state_count(&run.last, SLUICE_GROUND, SLUICE_LAMINA) /
                        (double)run.last.patches * pow(0.6, 3);
        CU_ASSERT_DOUBLE_EQUAL(run.rows[0][SLUICE_FIBROBLASTS] / lamina, 30000, 1500);
        outcome_free(&run);
        scene_free(&world);
    }
}

static void wounds_have_the_volume_and_place_of_their_shape(void) {
    static const char *const shapes_chosen[] = {"wound.shape=box", "wound.shape=ellipsoid",
                                                "wound.shape=cylinder", "wound.shape=wedge"};
    const double pi = acos(-1), shares_of_box[] = {1, pi / 6, pi / 4, 0.5};
    const double centre[AXES] = {0.5 * 40, 0.4 * 60, 0.7 * 80};
    for (int s = 0; s < 4; s++) {
        scene world = inert_scene((const int64_t[]){40, 60, 80}, 2);
        scene_set(&world, shapes_chosen[s]);
        scene_set(&world, "injury=surgical wound.z=0.5 wound.y=0.4 wound.x=0.7 wound.radius_z=0.4 "
                          "wound.radius_y=0.3 wound.radius_x=0.25 wound.severity=0.5 "
                          "harm.debris=0.25 harm.bleeds=40000 harm.lethality=0.6");
        state_set_all(&world.given, SLUICE_CELL, SLUICE_FIBROBLAST);
        outcome run = run_plainly(&world, 0);
        double patches = (double)run.last.patches;
        double hurt = (double)state_count(&run.last, SLUICE_COLLAGEN, 0.5);
        CU_ASSERT_DOUBLE_EQUAL(hurt / patches / (0.8 * 0.6 * 0.5), shares_of_box[s], 0.01);
        CU_ASSERT_DOUBLE_EQUAL(run.rows[0][SLUICE_DAMAGE], 0.125 * hurt / patches, 1e-7);
        CU_ASSERT_DOUBLE_EQUAL((patches - run.rows[0][SLUICE_CELLS]) / hurt, 0.3, 0.015);
        CU_ASSERT_DOUBLE_EQUAL(state_sum(&run.last, SLUICE_BLEEDING) / (hurt * pow(0.015, 3)),
                               20000, 1500);
        for (int axis = 0; axis < AXES; axis++) {
            double sum = 0;
            for (int64_t i = 0; i < run.last.patches; i++)
                if (state_value(&run.last, SLUICE_ELASTIN, i) < 1)
                    sum += (double)state_position(&run.last, i, axis) + 0.5;
            CU_ASSERT_DOUBLE_EQUAL(sum / hurt, centre[axis], 0.05);
        }
        outcome_free(&run);
        scene_free(&world);
    }
}

static void phonotrauma_follows_the_stress_in_the_lamina(void) {
    outcome run = run_with((const int64_t[]){12, 21, 15},
                           "injury=phonotrauma phonotrauma.severity=0.5 stress.z=0.125", 0);
    int64_t middle = state_index(&run.last, (const int64_t[]){1, 10, 7});
    CU_ASSERT_EQUAL(state_value(&run.last, SLUICE_STRESS, middle), 1);
    CU_ASSERT(state_value(&run.last, SLUICE_STRESS, run.last.patches - 1) < 0.1);
    for (int64_t i = 0; i < run.last.patches; i++) {
        bool is_lamina = state_value(&run.last, SLUICE_GROUND, i) == SLUICE_LAMINA;
        double harm = is_lamina ? 0.5 * state_value(&run.last, SLUICE_STRESS, i) : 0;
        CU_ASSERT_DOUBLE_EQUAL(state_value(&run.last, SLUICE_HYALURONAN, i), 1 - harm, 1e-6);
    }
    outcome_free(&run);
}

static void a_dose_of_il10_calms_a_wound_from_its_hour_on(void) {
    const int64_t shape[AXES] = {16, 24, 24};
    outcome plain = run_with(shape, "", DAY);
    scene world = default_scene(shape, 11);
    world.setup.doses = &(sluice_dose){SLUICE_IL10, 6.25, 500};
    world.setup.dose_count = 1;
    outcome dosed = run_plainly(&world, DAY);
    CU_ASSERT(same_rows(plain.rows, dosed.rows, 13));
    CU_ASSERT_DOUBLE_EQUAL(dosed.rows[13][SLUICE_IL10] - plain.rows[13][SLUICE_IL10], 500, 0.01);
    CU_ASSERT(dosed.rows[DAY / 2][SLUICE_TNF] < 0.25 * plain.rows[DAY / 2][SLUICE_TNF]);
    CU_ASSERT(dosed.rows[DAY][SLUICE_NEUTROPHILS] < 0.8 * plain.rows[DAY][SLUICE_NEUTROPHILS]);
    outcome_free(&plain);
    outcome_free(&dosed);
    scene_free(&world);
}

static void a_baseline_above_its_threshold_inflames_healthy_tissue(void) {
    outcome run = run_with((const int64_t[]){12, 12, 12}, "injury=none il8.baseline=100", 12);
    CU_ASSERT_EQUAL(run.rows[0][SLUICE_IL8], 100);
    CU_ASSERT(run.rows[12][SLUICE_NEUTROPHILS] > 10);
    outcome_free(&run);
}

static void what_patches_cannot_hold_is_refused_by_name(void) {
    static const char *const refusals[][2] = {
        {"il6.diffusion=16000", "il6.diffusion = 16000 spreads it by 506"},
        {"fibroblast.density=300000", "fibroblast.density = 300000 puts 1.01"},
        {"patch_size=40", "lower patch_size from 40"},
        {"harm.bleeds=300000", "harm.bleeds = 300000"},
        {"capillary.spacing=29", "capillary.spacing = 29"},
        {"neutrophil.recruitment=130", "neutrophil.recruitment = 130"},
        {"schedule.start=10 schedule.end=9", "schedule.end = 9 is before"}};
    static const struct {
        sluice_dose dose;
        const char *words;
    } doses[] = {{{SLUICE_COLLAGEN, 1, 1}, "only the chemicals"},
                 {{SLUICE_FGF, -1, 1}, "fgf is at hour -1"},
                 {{SLUICE_FGF, NAN, 1}, "fgf is at hour"},
                 {{SLUICE_TNF, 1, -2}, "tnf is of -2 pg/mL"},
                 {{SLUICE_TNF, 1, INFINITY}, "tnf is of inf pg/mL"}};
    const int64_t shape[AXES] = {4, 4, 4};
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        scene world = default_scene(shape, 1);
        scene_set(&world, refusals[i][0]);
        ASSERT_FAILS(sluice_tissue_check(&world.setup), SLUICE_ERROR_INPUT, refusals[i][1]);
        scene_free(&world);
    }
    for (size_t i = 0; i < sizeof doses / sizeof *doses; i++) {
        sluice_tissue_setup setup = {.shape = {4, 4, 4}, .doses = &doses[i].dose, .dose_count = 1};
        ASSERT_FAILS(sluice_tissue_check(&setup), SLUICE_ERROR_INPUT, doses[i].words);
    }
}

static bool has_sound_levels(const outcome *run) {
    bool is_sound = true;
    for (int field = 0; field <= SLUICE_STRESS; field++)
        for (int64_t i = 0; i < run->last.patches; i++)
            is_sound &= state_value(&run->last, field, i) >= 0 &&
                        state_value(&run->last, field, i) < 1.001e12;
    for (int64_t tick = 0; tick <= run->ticks; tick++)
        for (int column = 0; column < SLUICE_SERIES_COUNT; column++)
            is_sound &= run->rows[tick][column] >= 0 && isfinite(run->rows[tick][column]);
    return is_sound;
}

/* Each parameter is left, or goes to one of its limits or just above 0, if that is not refused. */
static void no_allowed_values_give_nan_inf_or_a_negative_level(void) {
    const sluice_parameter_table *table = sluice_tissue_parameters();
    uint64_t random = 8;
    for (int trial = 0; trial < 200; trial++) {
        scene world = lively_scene((const int64_t[]){7, 8, 9}, trial);
        for (int c = 0; c < SLUICE_CHEMICAL_COUNT && trial % 2; c++)
            set_spread(&world, c, 0);
        for (int p = 0; p < table->count; p++) {
            const sluice_parameter *entry = &table->entries[p];
            double before = sluice_parameters_values(world.parameters)[p];
            double values[] = {entry->least, entry->most,
                               entry->whole ? before : fmax(entry->least, 1e-300), before, before};
            ASSERT_OK(sluice_parameters_set(world.parameters, entry->name,
                                            values[random_below(&random, 5)]));
            if (sluice_tissue_check(&world.setup) != SLUICE_OK)
                ASSERT_OK(sluice_parameters_set(world.parameters, entry->name, before));
        }
        for (int64_t i = 0; i < world.given.patches && trial % 3 == 0; i++) {
            state_set(&world.given, (int)random_below(&random, SLUICE_STRESS + 1), i, 1e12);
            state_set(&world.given, SLUICE_GROUND, i, SLUICE_LAMINA);
            state_set(&world.given, SLUICE_CELL, i, (double)random_below(&random, 5));
        }
        outcome run = run_plainly(&world, 6);
        CU_ASSERT(has_sound_levels(&run));
        outcome_free(&run);
        scene_free(&world);
    }
}

static void what_decays_reaches_zero_without_subnormal_numbers(void) {
    scene world = inert_scene((const int64_t[]){2, 2, 2}, 1);
    scene_set(&world, "fgf.half_life=0.5 elastin.fragment_half_life=0.5");
    state_set_all(&world.given, SLUICE_FGF, 1);
    state_set_all(&world.given, SLUICE_ELASTIN_FRAGMENTS, 1);
    outcome run = run_plainly(&world, -FLT_MIN_EXP);
    CU_ASSERT_EQUAL(run.rows[60][SLUICE_FGF], 0x1p-60);
    CU_ASSERT_EQUAL(run.rows[run.ticks][SLUICE_FGF], 0);
    CU_ASSERT_EQUAL(run.rows[run.ticks][SLUICE_ELASTIN_FRAGMENTS], 0);
    outcome_free(&run);
    scene_free(&world);
}

/* One piece of tissue. A patch holds one cell, so large patches crowd the fibroblasts. */
static void the_course_converges_as_patches_shrink(void) {
    static const int columns[] = {SLUICE_TNF,         SLUICE_TGFB1,       SLUICE_DAMAGE,
                                  SLUICE_NEUTROPHILS, SLUICE_MACROPHAGES, SLUICE_FIBROBLASTS,
                                  SLUICE_NEW_COLLAGEN};
    enum { COLUMNS = sizeof columns / sizeof *columns, SIZES = 3, TICKS = 5 * DAY };
    static const char *const sizes[SIZES] = {"patch_size=15", "patch_size=10", "patch_size=7.5"};
    double sums[SIZES][COLUMNS] = {{0}};
    for (int64_t s = 0; s < SIZES; s++) {
        int64_t side = 12 * (s + 2);
        outcome run = run_with((const int64_t[]){side, side, side}, sizes[s], TICKS);
        for (int tick = 0; tick <= TICKS; tick++)
            for (int c = 0; c < COLUMNS; c++)
                sums[s][c] += run.rows[tick][columns[c]];
        outcome_free(&run);
    }
    double worst_coarse = 0, worst_fine = 0;
    for (int c = 0; c < COLUMNS; c++) {
        worst_coarse = fmax(worst_coarse, fabs(sums[0][c] / sums[2][c] - 1));
        worst_fine = fmax(worst_fine, fabs(sums[1][c] / sums[2][c] - 1));
    }
    CU_ASSERT(worst_coarse < 0.4);
    CU_ASSERT(worst_fine < 0.15);
    CU_ASSERT(worst_fine < 0.6 * worst_coarse);
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(anatomy_has_its_physical_sizes_at_any_patch_size),
        TEST_CASE(wounds_have_the_volume_and_place_of_their_shape),
        TEST_CASE(phonotrauma_follows_the_stress_in_the_lamina),
        TEST_CASE(a_dose_of_il10_calms_a_wound_from_its_hour_on),
        TEST_CASE(a_baseline_above_its_threshold_inflames_healthy_tissue),
        TEST_CASE(what_patches_cannot_hold_is_refused_by_name),
        TEST_CASE(no_allowed_values_give_nan_inf_or_a_negative_level),
        TEST_CASE(what_decays_reaches_zero_without_subnormal_numbers),
        TEST_CASE(the_course_converges_as_patches_shrink)};
    return RUN_TESTS(cases);
}
