/* The chemicals against the heat equation's own solutions. */
#include "support/runs.h"

#include <math.h>
#include <stdlib.h>

enum { CHEMICALS = SLUICE_CHEMICAL_COUNT };

static const double source_amount = 1e6;

/* Of a unit at `source`, on a line whose walls are mirrors. */
static double with_images(int64_t at, int64_t source, int64_t length, double sigma) {
    int64_t images = 2 + (int64_t)(4 * sigma) / length;
    double sum = 0;
    for (int64_t k = -images; k <= images; k++) {
        double direct = (double)(at - source + 2 * k * length) / sigma;
        double mirrored = (double)(at + source + 1 + 2 * k * length) / sigma;
        sum += exp(-direct * direct / 2) + exp(-mirrored * mirrored / 2);
    }
    return sum / (sigma * sqrt(2 * M_PI));
}

/* The largest, as a share of the peak. */
static double error_of(const state *found, int chemical, const int64_t source[AXES], double sigma) {
    double *lines[AXES], peak = 0, error = 0;
    for (int axis = 0; axis < AXES; axis++) {
        lines[axis] = calloc(found->shape[axis], sizeof(double));
        for (int64_t i = 0; i < found->shape[axis]; i++)
            lines[axis][i] = with_images(i, source[axis], found->shape[axis], sigma);
    }
    for (int64_t i = 0; i < found->patches; i++) {
        double exact = source_amount;
        for (int axis = 0; axis < AXES; axis++)
            exact *= lines[axis][state_position(found, i, axis)];
        peak = fmax(peak, exact);
        error = fmax(error, fabs(state_value(found, chemical, i) - exact));
    }
    for (int axis = 0; axis < AXES; axis++)
        free(lines[axis]);
    return error / peak;
}

static scene scene_with_sources(const int64_t shape[AXES], const int64_t source[AXES],
                                const double sigmas[CHEMICALS]) {
    scene made = inert_scene(shape, 1);
    for (int c = 0; c < CHEMICALS; c++) {
        set_spread(&made, c, sigmas[c]);
        state_set(&made.given, c, state_index(&made.given, source), source_amount);
    }
    return made;
}

typedef struct {
    int64_t shape[AXES], source[AXES], ticks;
    double sigmas[CHEMICALS], tolerance;
} point_case;

static void check_points(const point_case *trial, bool out_of_core) {
    scene made = scene_with_sources(trial->shape, trial->source, trial->sigmas);
    sluice_context *context =
        out_of_core ? open_with_budget(devices, least_budget(&made)) : open_context(devices, NULL);
    outcome result = run_on(context, &made, trial->ticks);
    CU_ASSERT_EQUAL(result.plan.streams, out_of_core);
    for (int c = 0; c < CHEMICALS; c++) {
        double error =
            error_of(&result.last, c, trial->source, trial->sigmas[c] * sqrt((double)trial->ticks));
        if (!(error < trial->tolerance))
            printf("\nwith a sigma of %g, the error is %g of the peak", trial->sigmas[c], error);
        CU_ASSERT(error < trial->tolerance);
        CU_ASSERT_DOUBLE_EQUAL(state_sum(&result.last, c) / source_amount, 1, 2e-6);
    }
    outcome_free(&result);
    scene_free(&made);
}

static void a_point_source_matches_the_analytic_solution(void) {
    static const point_case trials[] = {
        {{67, 23, 19}, {30, 11, 9}, 1, {1, 1.5, 2, 3, 5, 8, 20, 40}, 2e-3},
        {{17, 83, 13}, {0, 82, 12}, 2, {40, 13, 8, 6.1, 4, 2.5, 1.7, 1}, 2e-3},
        {{5, 7, 401}, {1, 4, 180}, 3, {2, 40, 4, 33, 8, 16, 1, 25}, 2e-3},
        {{1, 1, 211}, {0, 0, 3}, 2, {1, 2, 4, 8, 16, 32, 40, 64}, 2e-3},
        {{211, 1, 1}, {200, 0, 0}, 2, {1, 2, 4, 8, 16, 32, 40, 64}, 2e-3}};
    for (size_t t = 0; t < sizeof trials / sizeof *trials; t++)
        check_points(&trials[t], false);
}

/* No grid shows a Gaussian of 0.3 patches, but many such steps add up to one that it does show. */
static void narrow_spreads_add_up_to_it(void) {
    check_points(
        &(point_case){
            {19, 13, 11}, {9, 2, 6}, 150, {0.3, 0.35, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9}, 2e-2},
        false);
}

static void a_spread_far_beyond_the_world_levels_it(void) {
    check_points(
        &(point_case){{13, 31, 17}, {2, 0, 16}, 1, {50, 70, 100, 150, 200, 300, 400, 499}, 5e-4},
        false);
}

static void it_matches_out_of_core(void) {
    static const point_case trials[] = {
        {{131, 2, 29}, {60, 1, 9}, 2, {1, 1.5, 2, 3, 4, 5, 6, 8}, 2e-3},
        {{3, 331, 13}, {2, 100, 0}, 1, {40, 1, 2, 4, 8, 16, 30, 40}, 2e-3},
        {{19, 11, 29}, {18, 9, 20}, 2, {3, 40, 499, 1, 100, 8, 20, 2}, 2e-3}};
    for (size_t t = 0; t < sizeof trials / sizeof *trials; t++)
        check_points(&trials[t], true);
}

static void the_variance_grows_by_exactly_2_d_t(void) {
    static const double sigmas[CHEMICALS] = {0.05, 0.3, 0.5, 1, 2.7, 8, 17, 40};
    enum { TICKS = 3, MIDDLE = 503 };
    for (int axis = 0; axis < AXES; axis++) {
        int64_t shape[AXES] = {2, 3, 2}, source[AXES] = {0, 1, 1};
        shape[axis] = 2 * MIDDLE + 3;
        source[axis] = MIDDLE;
        scene made = scene_with_sources(shape, source, sigmas);
        outcome result = run_on(open_context(devices, "tile", "100", NULL), &made, TICKS);
        for (int c = 0; c < CHEMICALS; c++) {
            double mean = 0, variance = 0;
            for (int64_t i = 0; i < result.last.patches; i++) {
                double offset = (double)(state_position(&result.last, i, axis) - MIDDLE);
                mean += offset * state_value(&result.last, c, i) / source_amount;
                variance += offset * offset * state_value(&result.last, c, i) / source_amount;
            }
            CU_ASSERT_DOUBLE_EQUAL(mean / sigmas[c], 0, 1e-6);
            CU_ASSERT_DOUBLE_EQUAL(variance / (TICKS * sigmas[c] * sigmas[c]), 1, 5e-5);
        }
        outcome_free(&result);
        scene_free(&made);
    }
}

static const double assorted_sigmas[CHEMICALS] = {0, 0.3, 1, 2.5, 4, 8, 13, 40};

static void a_uniform_field_stays_uniform_at_walls_and_seams(void) {
    for (int s = 0; s < SHAPES; s++) {
        scene made = inert_scene(shapes[s], 1);
        for (int c = 0; c < CHEMICALS; c++) {
            set_spread(&made, c, s % 2 ? assorted_sigmas[c] : 0.37 * c);
            state_set_all(&made.given, c, 3.7 * (c + 1));
        }
        outcome result = run_on(open_context(devices, "tile", "13", NULL), &made, 5);
        for (int c = 0; c < CHEMICALS; c++) {
            double level = state_value(&result.last, c, 0);
            CU_ASSERT_EQUAL(state_count(&result.last, c, level), result.last.patches);
            CU_ASSERT_DOUBLE_EQUAL(level / (3.7 * (c + 1)), 1, 2e-6);
        }
        outcome_free(&result);
        scene_free(&made);
    }
}

/* Five days, from a field that is rough everywhere. */
static void mass_is_conserved_and_no_level_leaves_the_first_range(void) {
    enum { TICKS = 240 };
    scene made = inert_scene((int64_t[]){5, 53, 7}, 1);
    uint64_t random = 1;
    for (int c = 0; c < CHEMICALS; c++) {
        set_spread(&made, c, assorted_sigmas[c]);
        for (int64_t i = 0; i < made.given.patches; i++)
            state_set(&made.given, c, i, (double)random_below(&random, 1000));
    }
    outcome result = run_on(open_context(devices, NULL), &made, TICKS);
    for (int c = 0; c < CHEMICALS; c++) {
        double drift = state_sum(&result.last, c) / state_sum(&made.given, c) - 1;

        CU_ASSERT_DOUBLE_EQUAL(drift, 0, 1e-5);
        int64_t outside = 0;
        for (int64_t i = 0; i < made.given.patches; i++)
            outside +=
                !(state_value(&result.last, c, i) >= 0 && state_value(&result.last, c, i) < 1000);
        CU_ASSERT_EQUAL(outside, 0);
    }
    CU_ASSERT(same_field(&result.last, &made.given, 0));
    outcome_free(&result);
    scene_free(&made);
}

/* Half of a 1,920 um bar is full at first. Gives the largest error after an hour. */
static double error_of_a_step(int axis, int64_t patches) {
    const double length = 1920, diffusion = 2, seconds = 3600, size = length / (double)patches;
    int64_t shape[AXES] = {2, 2, 2};
    shape[axis] = patches;
    scene made = inert_scene(shape, 1);
    ASSERT_OK(sluice_parameters_set(made.parameters, "patch_size", size));
    set_chemical(&made, SLUICE_IL6, "diffusion", diffusion);
    for (int64_t i = 0; i < made.given.patches; i++)
        state_set(&made.given, SLUICE_IL6, i, state_position(&made.given, i, axis) < patches / 2);
    outcome result = run_on(open_context(devices, NULL), &made, 2);
    double error = 0;
    for (int64_t i = 0; i < made.given.patches; i++) {
        double place = ((double)state_position(&made.given, i, axis) + 0.5) * size - length / 2;
        double exact = erfc(place / sqrt(4 * diffusion * seconds)) / 2;
        error = fmax(error, fabs(state_value(&result.last, SLUICE_IL6, i) - exact));
    }
    outcome_free(&result);
    scene_free(&made);
    return error;
}

static void smaller_patches_converge_with_second_order(void) {
    for (int axis = 0; axis < AXES; axis++) {
        double coarse = error_of_a_step(axis, 16);
        for (int64_t patches = 32; patches <= 128; patches *= 2) {
            double fine = error_of_a_step(axis, patches);

            CU_ASSERT(fine < coarse / 3);
            coarse = fine;
        }
        CU_ASSERT(error_of_a_step(axis, 512) < 1e-4);
    }
}

static void half_lives_baselines_and_doses_act_on_time(void) {
    static const sluice_dose doses[] = {
        {SLUICE_FGF, 1.2, 7}, {SLUICE_FGF, 1, 1}, {SLUICE_FGF, 99, 5}};
    scene made = inert_scene(shapes[1], 1);
    made.setup.doses = doses;
    made.setup.dose_count = 3;
    scene_set(&made, "tnf.half_life=1.5 tnf.baseline=10 tnf.diffusion=1");
    state_set_all(&made.given, SLUICE_TNF, 90);
    outcome result = run_on(open_context(devices, "tile", "20", NULL), &made, 6);
    for (int tick = 0; tick <= 6; tick++) {
        CU_ASSERT_DOUBLE_EQUAL(result.rows[tick][SLUICE_TNF], 10 + 80 * exp2(-tick / 3.0), 1e-4);
        CU_ASSERT_DOUBLE_EQUAL(result.rows[tick][SLUICE_FGF], tick < 3 ? 0 : 8, 1e-6);
    }
    outcome_free(&result);
    scene_free(&made);
}

static void a_lone_secreting_cell_lies_on_its_peak(void) {
    for (int s = 0; s < LONG_SHAPES; s++) {
        scene made = inert_scene(shapes[s], 1);
        scene_set(&made, "platelet.tgfb1=1");
        set_spread(&made, SLUICE_TGFB1, 0.8);
        int64_t place =
            state_index(&made.given, (int64_t[]){shapes[s][Z] / 2 + 1, shapes[s][Y] / 2, 4});
        state_set(&made.given, SLUICE_CELL, place, SLUICE_PLATELET);
        outcome result = run_on(open_context(devices, "tile", "9", NULL), &made, 4);
        int64_t peak = 0;
        for (int64_t i = 0; i < made.given.patches; i++)
            if (state_value(&result.last, SLUICE_TGFB1, i) >
                state_value(&result.last, SLUICE_TGFB1, peak))
                peak = i;
        CU_ASSERT_EQUAL(peak, place);
        CU_ASSERT(same_field(&result.last, &made.given, SLUICE_CELL));
        double attograms = state_sum(&result.last, SLUICE_TGFB1) * 15 * 15 * 15 / 1e6;
        CU_ASSERT_DOUBLE_EQUAL(attograms, 2, 1e-5);
        outcome_free(&result);
        scene_free(&made);
    }
}

int main(int count, char **arguments) {
    static const test_case cases[] = {
        TEST_CASE(a_point_source_matches_the_analytic_solution),
        TEST_CASE(narrow_spreads_add_up_to_it),
        TEST_CASE(a_spread_far_beyond_the_world_levels_it),
        TEST_CASE(it_matches_out_of_core),
        TEST_CASE(the_variance_grows_by_exactly_2_d_t),
        TEST_CASE(a_uniform_field_stays_uniform_at_walls_and_seams),
        TEST_CASE(mass_is_conserved_and_no_level_leaves_the_first_range),
        TEST_CASE(smaller_patches_converge_with_second_order),
        TEST_CASE(half_lives_baselines_and_doses_act_on_time),
        TEST_CASE(a_lone_secreting_cell_lies_on_its_peak)};
    choose_devices(count, arguments);
    return RUN_TESTS(cases);
}
