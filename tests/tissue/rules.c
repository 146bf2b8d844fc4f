/* Each rule alone, against what its parameters mean in physical units. */
#include "support/runs.h"

#include <math.h>

static const int64_t cube[AXES] = {24, 24, 24};

static scene still_scene(const char *settings) {
    scene made = inert_scene(cube, 5);
    scene_set(&made, "neutrophil.speed=0 macrophage.speed=0 fibroblast.speed=0 tnf.breakdown=0 "
                     "mmp8.breakdown=0");
    scene_set(&made, settings);
    return made;
}

static scene full_of(sluice_cell kind, bool active, const char *settings) {
    scene made = still_scene(settings);
    state_set_all(&made.given, SLUICE_CELL, kind);
    state_set_all(&made.given, SLUICE_ACTIVE, active);
    return made;
}

/* To the level that is a signal of `strength`. */
static void set_signal(scene *of, int chemical, double strength) {
    set_chemical(of, chemical, "threshold", 10);
    set_chemical(of, chemical, "scale", 100);
    set_chemical(of, chemical, "baseline", 10 + 100 * strength);
}

/* The damage to which cells respond by half. */
static void set_damage(scene *of) {
    scene_set(of, "damage.scale=0.25");
    for (int f = SLUICE_COLLAGEN_FRAGMENTS; f <= SLUICE_HYALURONAN_FRAGMENTS; f++)
        state_set_all(&of->given, f, 0.25);
}

typedef struct {
    series_row change; /* from the start to the end */
    series_row sum;    /* over the ticks */
    double patches;
} tally;

/* It frees the scene. */
static tally tally_of(scene *of, int64_t ticks) {
    outcome run = run_plainly(of, ticks);
    tally made = {.patches = (double)run.last.patches};
    for (int column = 0; column < SLUICE_SERIES_COUNT; column++) {
        made.change[column] = run.rows[ticks][column] - run.rows[0][column];
        for (int64_t tick = 1; tick <= ticks; tick++)
            made.sum[column] += run.rows[tick][column];
    }
    outcome_free(&run);
    scene_free(of);
    return made;
}

#define ASSERT_NEAR(value, expected, share)                                                        \
    CU_ASSERT_DOUBLE_EQUAL(value, expected, (share)*fabs((double)(expected)))

/* In pg/mL, from 1 ag/h for a tick in a patch of 15 um. */
static const double one_unit = 1e-6 * 0.5 / (15e-4 * 15e-4 * 15e-4);

static void each_cell_secretes_its_own_chemicals(void) {
    static const struct {
        sluice_cell kind;
        bool active;
        double units[SLUICE_CHEMICAL_COUNT];
    } cells[] = {{SLUICE_PLATELET, false, {0, 1, 0, 0, 0, 2, 0, 3}},
                 {SLUICE_NEUTROPHIL, false, {4 * 0.6, 0, 0, 0, 0, 0, 0, 5}},
                 {SLUICE_MACROPHAGE, true, {3, 3.5, 4, 4.5, 0, 0, 0, 0}},
                 {SLUICE_MACROPHAGE, false, {0, 0, 0, 0, 10, 11, 12, 0}},
                 {SLUICE_FIBROBLAST, false, {0, 0, 6.5, 7, 0, 0, 0, 0}},
                 {SLUICE_FIBROBLAST, true, {0, 0, 6.5, 7, 0, 0, 0, 0}}};
    for (size_t i = 0; i < sizeof cells / sizeof *cells; i++) {
        scene world =
            full_of(cells[i].kind, cells[i].active,
                    "platelet.il1b=1 platelet.tgfb1=2 platelet.mmp8=3 neutrophil.tnf=4 "
                    "neutrophil.unprovoked=0.2 neutrophil.mmp8=5 macrophage.tnf=6 "
                    "macrophage.il1b=7 macrophage.il6=8 macrophage.il8=9 macrophage.il10=10 "
                    "macrophage.tgfb1=11 macrophage.fgf=12 fibroblast.il6=13 fibroblast.il8=14");
        set_damage(&world);
        tally seen = tally_of(&world, 1);
        for (int c = 0; c < SLUICE_CHEMICAL_COUNT; c++)
            ASSERT_NEAR(seen.change[c], cells[i].units[c] * one_unit, 1e-5);
    }
}

static void il10_and_tgfb1_damp_only_the_inflammatory_cytokines(void) {
    scene world = full_of(SLUICE_PLATELET, false,
                          "platelet.il1b=1 platelet.mmp8=1 il10.damping=1 tgfb1.damping=0.5");
    set_signal(&world, SLUICE_IL10, 1);
    set_signal(&world, SLUICE_TGFB1, 4);
    tally seen = tally_of(&world, 1);
    ASSERT_NEAR(seen.change[SLUICE_IL1B], one_unit / 4, 1e-5);
    ASSERT_NEAR(seen.change[SLUICE_MMP8], one_unit, 1e-5);
}

static void tnf_and_mmp8_break_matrix_into_fragments(void) {
    scene world = still_scene("tnf.breakdown=0.02 mmp8.breakdown=0.03");
    set_signal(&world, SLUICE_TNF, 1);
    set_signal(&world, SLUICE_MMP8, 2);
    tally seen = tally_of(&world, 10);
    for (int m = 0; m < 3; m++) {
        ASSERT_NEAR(seen.change[SLUICE_COLLAGEN + m], pow(0.96, 10) - 1, 1e-5);
        ASSERT_NEAR(seen.change[SLUICE_COLLAGEN_FRAGMENTS + m], 1 - pow(0.96, 10), 1e-5);
    }
}

static void excess_matrix_and_fragments_have_their_half_lives(void) {
    scene world = still_scene("collagen.excess_half_life=2 elastin.excess_half_life=0 "
                              "elastin.fragment_half_life=4 hyaluronan.excess_half_life=1");
    set_damage(&world);
    state_set_all(&world.given, SLUICE_COLLAGEN, 2);
    state_set_all(&world.given, SLUICE_ELASTIN, 2);
    state_set_all(&world.given, SLUICE_HYALURONAN, 0.5);
    tally seen = tally_of(&world, 8);
    ASSERT_NEAR(seen.change[SLUICE_COLLAGEN], -0.75, 1e-5);
    CU_ASSERT_EQUAL(seen.change[SLUICE_ELASTIN], -1);
    CU_ASSERT_EQUAL(seen.change[SLUICE_HYALURONAN], 0);
    CU_ASSERT_EQUAL(seen.change[SLUICE_COLLAGEN_FRAGMENTS], 0);
    ASSERT_NEAR(seen.change[SLUICE_ELASTIN_FRAGMENTS], -0.125, 1e-5);
}

static void phagocytes_clear_their_volume_of_fragments(void) {
    static const double shares[] = {[SLUICE_NEUTROPHIL] = 0.1, [SLUICE_MACROPHAGE] = 0.2, 0};
    for (int kind = SLUICE_PLATELET; kind <= SLUICE_FIBROBLAST; kind++) {
        scene world = full_of(kind, false, "neutrophil.clearance=675 macrophage.clearance=1350");
        set_damage(&world);
        ASSERT_NEAR(tally_of(&world, 1).change[SLUICE_DAMAGE], -0.25 * shares[kind], 1e-5);
    }
}

static void fibroblasts_mend_matrix_and_active_ones_lay_more(void) {
    for (int active = 0; active <= 1; active++) {
        scene world = full_of(SLUICE_FIBROBLAST, active,
                              "collagen.synthesis=675 elastin.synthesis=0 fibroblast.upkeep=135");
        set_signal(&world, SLUICE_TGFB1, 3);
        state_set_all(&world.given, SLUICE_ELASTIN, 0.5);
        tally seen = tally_of(&world, 1);
        ASSERT_NEAR(seen.sum[SLUICE_NEW_COLLAGEN], active * 0.1 * 0.75, 1e-5);
        ASSERT_NEAR(seen.sum[SLUICE_NEW_ELASTIN], 0.02 * 0.5, 1e-5);
    }
}

static void signals_and_damage_change_the_roles_of_cells(void) {
    for (int active = 0; active <= 1; active++) {
        scene world =
            full_of(SLUICE_FIBROBLAST, active, "fibroblast.activation=1 fibroblast.deactivation=2");
        set_signal(&world, SLUICE_TGFB1, 3);
        tally seen = tally_of(&world, 1);
        ASSERT_NEAR(seen.change[SLUICE_ACTIVE_FIBROBLASTS] / seen.patches,
                    active ? -0.25 : 0.5 * 0.75, 0.05);
    }
    scene world = full_of(SLUICE_MACROPHAGE, true, "macrophage.switch=1 macrophage.clearance=0");
    set_damage(&world);
    outcome run = run_plainly(&world, 2);
    ASSERT_NEAR(state_sum(&run.last, SLUICE_ACTIVE) / (double)run.last.patches, 0.75 * 0.75, 0.03);
    outcome_free(&run);
    scene_free(&world);
}

static void fgf_makes_fibroblasts_divide_until_collagen_stops_them(void) {
    for (int confluence = 1; confluence <= 4; confluence *= 2) {
        scene world = still_scene("fibroblast.division=2");
        ASSERT_OK(sluice_parameters_set(world.parameters, "fibroblast.confluence", confluence));
        set_signal(&world, SLUICE_FGF, 3);
        double cells = 0;
        for (int64_t i = 0; i < world.given.patches; i++) {
            bool is_apart = true;
            for (int axis = 0; axis < AXES; axis++)
                is_apart &= state_position(&world.given, i, axis) % 3 == 1;
            state_set(&world.given, SLUICE_CELL, i, is_apart ? SLUICE_FIBROBLAST : SLUICE_NO_CELL);
            state_set(&world.given, SLUICE_ACTIVE, i, is_apart);
            cells += is_apart;
        }
        ASSERT_NEAR(tally_of(&world, 1).sum[SLUICE_FIBROBLAST_BIRTHS] / cells,
                    0.75 * (1 - 1.0 / confluence), 0.2);
    }
}

static void cells_live_for_their_mean_lifespan(void) {
    static const char *const lifespans[] = {"", "platelet.lifespan=4 cells.lifespan_spread=0",
                                            "neutrophil.lifespan=4 cells.lifespan_spread=0.5",
                                            "macrophage.lifespan=4 cells.lifespan_spread=1",
                                            "fibroblast.lifespan=4"};
    for (int kind = SLUICE_PLATELET; kind <= SLUICE_FIBROBLAST; kind++) {
        scene world = full_of(kind, false, lifespans[kind]);
        tally seen = tally_of(&world, 80);
        /* The rows do not count it in the tick of its death. */
        ASSERT_NEAR((seen.sum[SLUICE_CELLS] / seen.patches + 1) / 2, 4, 0.03);
    }
}

static void signals_call_cells_from_capillaries_and_bleeding_draws_platelets(void) {
    scene world = still_scene("neutrophil.recruitment=80 macrophage.recruitment=40");
    state_set_all(&world.given, SLUICE_GROUND, SLUICE_CAPILLARY);
    set_signal(&world, SLUICE_IL8, 2);
    set_signal(&world, SLUICE_TNF, 1);
    set_signal(&world, SLUICE_IL1B, 0.5);
    set_signal(&world, SLUICE_IL6, 0.5);
    tally seen = tally_of(&world, 1);
    double millimetre_hours = seen.patches * 0.015 * 0.5;
    ASSERT_NEAR(seen.sum[SLUICE_NEUTROPHIL_ARRIVALS], 80 * 0.75 * millimetre_hours, 0.04);
    ASSERT_NEAR(seen.sum[SLUICE_MACROPHAGE_ARRIVALS], 40 * 0.5 * millimetre_hours, 0.08);

    world = still_scene("platelet.arrival=1");
    state_set_all(&world.given, SLUICE_BLEEDING, 1);
    outcome run = run_plainly(&world, 2);
    double platelets = run.rows[2][SLUICE_PLATELETS];
    ASSERT_NEAR(platelets, 0.75 * seen.patches, 0.03);
    CU_ASSERT_EQUAL(state_sum(&run.last, SLUICE_BLEEDING), seen.patches - platelets);
    outcome_free(&run);
    scene_free(&world);
}

/* The mean step along x, in um, of cells that start in one plane, on a slope of one chemical. */
static double drift_of(sluice_cell kind, int chemical, double patch_size) {
    scene world = inert_scene((const int64_t[]){200, 200, 9}, 3);
    scene_set(&world, "neutrophil.speed=60 macrophage.speed=60 fibroblast.speed=60 "
                      "neutrophil.chemotaxis=40 macrophage.chemotaxis=40 fibroblast.chemotaxis=40");
    ASSERT_OK(sluice_parameters_set(world.parameters, "patch_size", patch_size));
    set_chemical(&world, chemical, "scale", 100);
    for (int64_t i = 0; i < world.given.patches; i++) {
        int64_t from_middle = state_position(&world.given, i, X) - 4;
        state_set(&world.given, chemical, i, 100 + (double)from_middle * patch_size);
        if (from_middle == 0 && i / 9 % 7 == 0)
            state_set(&world.given, SLUICE_CELL, i, kind);
    }
    outcome run = run_plainly(&world, 1);
    double sum = 0;
    for (int64_t i = 0; i < run.last.patches; i++)
        if (state_value(&run.last, SLUICE_CELL, i) != SLUICE_NO_CELL)
            sum += (double)(state_position(&run.last, i, X) - 4) * patch_size;
    double mean = sum / run.rows[1][SLUICE_CELLS];
    outcome_free(&run);
    scene_free(&world);
    return mean;
}

static void cells_climb_their_own_gradients_at_any_patch_size(void) {
    static const int followed[][2] = {[SLUICE_NEUTROPHIL] = {SLUICE_IL8, SLUICE_TNF},
                                      [SLUICE_MACROPHAGE] = {SLUICE_IL1B, SLUICE_IL6},
                                      [SLUICE_FIBROBLAST] = {SLUICE_TGFB1, SLUICE_FGF}};
    /* The mean of a uniform number from -1 to 1, plus the bias, and cut off at 1. */
    double bias = 40.0 / (100 + 100), expected = 30 * (bias - bias * bias / 4);
    for (int kind = SLUICE_NEUTROPHIL; kind <= SLUICE_FIBROBLAST; kind++) {
        CU_ASSERT_DOUBLE_EQUAL(drift_of(kind, followed[kind][0], 15), expected, 1);
        CU_ASSERT_DOUBLE_EQUAL(drift_of(kind, followed[kind][1], 7.5), expected, 1);
        CU_ASSERT_DOUBLE_EQUAL(drift_of(kind, SLUICE_IL10, 15), 0, 1);
    }
}

/* Ticks 3 to 7 and the first half of tick 8 are scheduled, and the same on the second day until
 * the end, after tick 52. */
static void treatments_follow_their_schedule(void) {
    static const struct {
        const char *choice;
        double impact, vibration;
    } treatments[] = {
        {"treatment=rest", 0, 0}, {"treatment=resonant", 0.1, 1}, {"treatment=speech", 3, 0.25}};
    for (size_t t = 0; t < sizeof treatments / sizeof *treatments; t++) {
        scene world = full_of(SLUICE_FIBROBLAST, false,
                              "schedule.start=1 schedule.hours_a_day=2.75 schedule.end=26 "
                              "resonant.impact=0.2 resonant.vibration=2 resonant.minutes=30 "
                              "speech.impact=3 speech.vibration=0.25 speech.minutes=60 "
                              "impact.breakdown=0.1 vibration.il10=1 fibroblast.upkeep=0");
        scene_set(&world, treatments[t].choice);
        state_set_all(&world.given, SLUICE_STRESS, 0.5);
        outcome run = run_plainly(&world, 56);
        double il10 = 0, collagen = 1;
        for (int tick = 1; tick <= 56; tick++) {
            double share = (tick >= 3 && tick <= 7) || tick == 51 || tick == 52 ? 1 : 0;
            share = tick == 8 ? 0.5 : share;
            il10 += share * 0.5 * treatments[t].vibration * one_unit;
            collagen *= 1 - share * 0.5 * treatments[t].impact * 0.05;
            ASSERT_NEAR(run.rows[tick][SLUICE_IL10], il10, 1e-5);
            ASSERT_NEAR(run.rows[tick][SLUICE_COLLAGEN], collagen, 1e-5);
        }
        outcome_free(&run);
        scene_free(&world);
    }
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(each_cell_secretes_its_own_chemicals),
        TEST_CASE(il10_and_tgfb1_damp_only_the_inflammatory_cytokines),
        TEST_CASE(tnf_and_mmp8_break_matrix_into_fragments),
        TEST_CASE(excess_matrix_and_fragments_have_their_half_lives),
        TEST_CASE(phagocytes_clear_their_volume_of_fragments),
        TEST_CASE(fibroblasts_mend_matrix_and_active_ones_lay_more),
        TEST_CASE(signals_and_damage_change_the_roles_of_cells),
        TEST_CASE(fgf_makes_fibroblasts_divide_until_collagen_stops_them),
        TEST_CASE(cells_live_for_their_mean_lifespan),
        TEST_CASE(signals_call_cells_from_capillaries_and_bleeding_draws_platelets),
        TEST_CASE(cells_climb_their_own_gradients_at_any_patch_size),
        TEST_CASE(treatments_follow_their_schedule)};
    return RUN_TESTS(cases);
}
