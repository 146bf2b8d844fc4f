/* The patterns of docs/heal-model.md, with the default parameters, for each of several seeds. The
 * program's argument is the world's size, as Z,Y,X. */
#include "support/runs.h"

#include <math.h>
#include <stdlib.h>

enum { SEEDS = 3, DAY = SLUICE_TICKS_A_DAY };

typedef enum { HEALTHY, SURGERY, RESONANT, SPEECH, COURSES } course;

static int64_t shape[AXES];
static outcome outcomes[COURSES][SEEDS];

/* It is run when a test first asks for it. */
static const outcome *outcome_of(course which, int seed) {
    static const struct {
        const char *settings;
        int64_t days;
    } courses[COURSES] = {{"injury=none", 2},
                          {"", 8},
                          {"injury=phonotrauma treatment=resonant", 5},
                          {"injury=phonotrauma treatment=speech", 5}};
    outcome *run = &outcomes[which][seed];
    if (!run->rows) {
        scene world = default_scene(shape, seed + 1);
        scene_set(&world, courses[which].settings);
        *run = run_plainly(&world, courses[which].days * DAY);
        scene_free(&world);
    }
    return run;
}

static double on_day(const outcome *run, int column, double day) {
    return run->rows[lround(day * DAY)][column];
}

static double peak_day(const outcome *run, int column) {
    int64_t peak = 0;
    for (int64_t tick = 1; tick <= run->ticks; tick++)
        peak = run->rows[tick][column] > run->rows[peak][column] ? tick : peak;
    return (double)peak / DAY;
}

/* Above the start. */
static double rise(const outcome *run, int column, double day) {
    return on_day(run, column, day) - run->rows[0][column];
}

static double share_of_peak(const outcome *run, int column, double day) {
    return rise(run, column, day) / rise(run, column, peak_day(run, column));
}

static void check_every_seed(course which, void (*check)(const outcome *run)) {
    for (int seed = 0; seed < SEEDS; seed++)
        check(outcome_of(which, seed));
}

#define PATTERN(which, name)                                                                       \
    static void check_##name(const outcome *run);                                                  \
    static void name(void) {                                                                       \
        check_every_seed(which, check_##name);                                                     \
    }                                                                                              \
    static void check_##name(const outcome *run)

PATTERN(HEALTHY, uninjured_tissue_stays_steady) {
    const double *start = run->rows[0];
    CU_ASSERT(start[SLUICE_FIBROBLASTS] > 0.1 * (double)run->last.patches); /* it is not empty */
    CU_ASSERT_EQUAL(start[SLUICE_DAMAGE], 0);
    double worst = 0;
    for (int64_t tick = 1; tick <= run->ticks; tick++)
        for (int column = 0; column < SLUICE_SERIES_COUNT; column++)
            worst =
                fmax(worst, fabs(run->rows[tick][column] - start[column]) - 1e-5 * start[column]);
    CU_ASSERT_EQUAL(worst, 0);
}

PATTERN(SURGERY, damage_falls_to_near_zero) {
    double first = on_day(run, SLUICE_DAMAGE, 0);
    CU_ASSERT(first > 0.1);
    for (int day = 1; day <= 8; day++)
        CU_ASSERT(on_day(run, SLUICE_DAMAGE, day) < on_day(run, SLUICE_DAMAGE, day - 1));
    CU_ASSERT(on_day(run, SLUICE_DAMAGE, 5) < 0.05 * first);
    CU_ASSERT(on_day(run, SLUICE_DAMAGE, 7) < 0.02 * first);
}

PATTERN(SURGERY, tnf_and_il1b_peak_on_the_first_day) {
    for (int chemical = SLUICE_TNF; chemical <= SLUICE_IL1B; chemical++) {
        double day = peak_day(run, chemical);
        CU_ASSERT(day < 1);
        CU_ASSERT(rise(run, chemical, day) > 10 * on_day(run, chemical, 0));
    }
}

PATTERN(SURGERY, each_kind_of_cell_peaks_after_the_one_before) {
    for (int kind = SLUICE_PLATELETS; kind < SLUICE_FIBROBLASTS; kind++) {
        CU_ASSERT(peak_day(run, kind) > 0);
        CU_ASSERT(peak_day(run, kind + 1) > peak_day(run, kind) + 0.5);
    }
    CU_ASSERT(share_of_peak(run, SLUICE_PLATELETS, 2) < 0.01);
}

PATTERN(SURGERY, acute_inflammation_wanes_by_day_3_and_is_gone_by_day_7) {
    static const int signs[] = {SLUICE_TNF, SLUICE_IL1B, SLUICE_IL6,
                                SLUICE_IL8, SLUICE_MMP8, SLUICE_NEUTROPHILS};
    for (size_t s = 0; s < sizeof signs / sizeof *signs; s++) {
        CU_ASSERT(peak_day(run, signs[s]) < 3);
        CU_ASSERT(rise(run, signs[s], 4) < rise(run, signs[s], 3));
        CU_ASSERT(share_of_peak(run, signs[s], 7) < 0.02);
    }
    CU_ASSERT(share_of_peak(run, SLUICE_NEUTROPHILS, 2) > 0.5);
    CU_ASSERT(share_of_peak(run, SLUICE_NEUTROPHILS, 3) > 0.1);
    CU_ASSERT(share_of_peak(run, SLUICE_NEUTROPHILS, 3) < 0.5);
}

PATTERN(SURGERY, tgfb1_outlasts_tnf) {
    CU_ASSERT(peak_day(run, SLUICE_TGFB1) > peak_day(run, SLUICE_TNF) + 1);
    CU_ASSERT(share_of_peak(run, SLUICE_TNF, 5) < 0.05);
    CU_ASSERT(share_of_peak(run, SLUICE_TGFB1, 5) > 0.5);
}

PATTERN(SURGERY, new_matrix_appears_by_day_3_peaks_near_day_5_and_falls) {
    static const int components[][2] = {{SLUICE_NEW_COLLAGEN, SLUICE_COLLAGEN},
                                        {SLUICE_NEW_HYALURONAN, SLUICE_HYALURONAN}};
    for (int c = 0; c < 2; c++) {
        int laid = components[c][0], level = components[c][1];
        CU_ASSERT(share_of_peak(run, laid, 1) < 0.1);
        CU_ASSERT(share_of_peak(run, laid, 3) > 0.25);
        CU_ASSERT(fabs(peak_day(run, laid) - 5) <= 1);
        CU_ASSERT(share_of_peak(run, laid, 8) < 0.75);

        CU_ASSERT(share_of_peak(run, level, 3) > 0.2);
        CU_ASSERT(fabs(peak_day(run, level) - 5) <= 1.25);
        CU_ASSERT(on_day(run, level, 8) < on_day(run, level, peak_day(run, level)) - 0.01);
    }
}

PATTERN(SURGERY, cells_about_double_in_five_days) {
    CU_ASSERT_DOUBLE_EQUAL(on_day(run, SLUICE_CELLS, 5) / on_day(run, SLUICE_CELLS, 0), 2, 0.4);
}

/* Above the start, summed over days 2 to 5. */
static double lingering(const outcome *run, int column) {
    double sum = 0;
    for (int64_t tick = DAY; tick <= run->ticks; tick++)
        sum += run->rows[tick][column] - run->rows[0][column];
    return sum;
}

static void resonant_voice_resolves_phonotrauma_better_than_speech(void) {
    static const int signs[] = {SLUICE_TNF, SLUICE_IL1B, SLUICE_IL6, SLUICE_IL8,
                                SLUICE_NEUTROPHILS};
    for (int seed = 0; seed < SEEDS; seed++) {
        const outcome *resonant = outcome_of(RESONANT, seed), *speech = outcome_of(SPEECH, seed);
        for (size_t s = 0; s < sizeof signs / sizeof *signs; s++) {
            CU_ASSERT(lingering(resonant, signs[s]) > 0);
            CU_ASSERT(lingering(resonant, signs[s]) < 0.9 * lingering(speech, signs[s]));
            CU_ASSERT(rise(resonant, signs[s], 5) < rise(speech, signs[s], 5));
        }
        CU_ASSERT(on_day(resonant, SLUICE_DAMAGE, 5) < 0.5 * on_day(speech, SLUICE_DAMAGE, 5));
    }
}

int main(int count, char **arguments) {
    char *text = count > 1 ? arguments[1] : "24,32,32";
    for (int axis = 0; axis < AXES; axis++)
        shape[axis] = strtoll(text + (*text == ','), &text, 10);
    static const test_case cases[] = {
        TEST_CASE(uninjured_tissue_stays_steady),
        TEST_CASE(damage_falls_to_near_zero),
        TEST_CASE(tnf_and_il1b_peak_on_the_first_day),
        TEST_CASE(each_kind_of_cell_peaks_after_the_one_before),
        TEST_CASE(acute_inflammation_wanes_by_day_3_and_is_gone_by_day_7),
        TEST_CASE(tgfb1_outlasts_tnf),
        TEST_CASE(new_matrix_appears_by_day_3_peaks_near_day_5_and_falls),
        TEST_CASE(cells_about_double_in_five_days),
        TEST_CASE(resonant_voice_resolves_phonotrauma_better_than_speech)};
    int status = RUN_TESTS(cases);
    for (int which = 0; which < COURSES; which++)
        for (int seed = 0; seed < SEEDS; seed++)
            outcome_free(&outcomes[which][seed]);
    return status;
}
