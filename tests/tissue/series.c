/* The rows of the time series against the state that they sum up. */
#include "support/runs.h"

#include <math.h>
#include <string.h>

enum { TICKS = 14, KINDS = SLUICE_FIBROBLAST, COMPONENTS = 3 };

static bool is_near(double found, double expected) {
    return fabs(found - expected) <= 1e-6 * expected;
}

static void check_sums(const double *row, const state *now) {
    double damage = 0, patches = (double)now->patches;
    for (int field = 0; field < SLUICE_STRESS; field++) {
        double mean = state_sum(now, field) / patches;
        if (!is_near(row[field], mean))
            printf("\n%s is %.10g, and its mean %.10g", sluice_tissue_series_name(field),
                   row[field], mean);
        CU_ASSERT(is_near(row[field], mean));
        damage += field >= SLUICE_COLLAGEN_FRAGMENTS ? mean / COMPONENTS : 0;
    }
    CU_ASSERT(is_near(row[SLUICE_DAMAGE], damage));
    CU_ASSERT_EQUAL(row[SLUICE_CELLS],
                    now->patches - state_count(now, SLUICE_CELL, SLUICE_NO_CELL));
    for (int k = 0; k < KINDS; k++)
        CU_ASSERT_EQUAL(row[SLUICE_PLATELETS + k],
                        state_count(now, SLUICE_CELL, SLUICE_PLATELET + k));
    int64_t active = 0;
    for (int64_t i = 0; i < now->patches; i++)
        active += state_value(now, SLUICE_CELL, i) == SLUICE_FIBROBLAST &&
                  state_value(now, SLUICE_ACTIVE, i) == 1;
    CU_ASSERT_EQUAL(row[SLUICE_ACTIVE_FIBROBLASTS], active);
}

/* A tick sums the chemicals before they spread, which changes only the rounding. */
static void check_measure(sluice_tissue *world, const double *last_row) {
    series_row measured;
    memset(measured, 0xff, sizeof measured);
    ASSERT_OK(sluice_tissue_measure(world, measured));
    for (int column = 0; column < SLUICE_SERIES_COUNT; column++)
        CU_ASSERT(column < SLUICE_CHEMICAL_COUNT
                      ? is_near(measured[column], last_row[column])
                      : measured[column] ==
                            (column < SLUICE_FIBROBLAST_BIRTHS ? last_row[column] : 0));
}

static void each_row_sums_up_the_state(void) {
    for (int s = 0; s < SHAPES; s++) {
        scene lively = lively_scene(shapes[s], s);
        sluice_context *context = open_context(devices, "tile", "23", NULL);
        sluice_tissue *world = make_world(context, &lively);
        for (int tick = 0; tick < 6; tick++) {
            series_row row;
            ASSERT_OK(tick == 0 ? sluice_tissue_measure(world, row)
                                : sluice_tissue_advance(world, 1, &row));
            state now = take_state(context, world, shapes[s]);
            check_sums(row, &now);
            check_measure(world, row);
            state_free(&now);
        }
        sluice_tissue_destroy(world);
        ASSERT_OK(sluice_context_destroy(context));
        scene_free(&lively);
    }
}

static void means_keep_their_digits_at_any_scale(void) {
    scene made = inert_scene(shapes[2], 1);
    uint64_t random = 1;
    for (int field = 0; field < SLUICE_STRESS; field++)
        for (int64_t i = 0; i < made.given.patches; i++)
            state_set(&made.given, field, i,
                      (double)random_below(&random, 1000) * pow(10, 9 - 3 * (field % 8)));
    outcome result = run_on(open_context(devices, NULL), &made, 1);
    check_sums(result.rows[1], &result.last);
    outcome_free(&result);
    scene_free(&made);
}

static void counts_balance_births_arrivals_and_deaths(void) {
    static const int gains[KINDS] = {SLUICE_PLATELET_ARRIVALS, SLUICE_NEUTROPHIL_ARRIVALS,
                                     SLUICE_MACROPHAGE_ARRIVALS, SLUICE_FIBROBLAST_BIRTHS};
    for (int s = 0; s < SHAPES; s++) {
        scene lively = lively_scene(shapes[s], s);
        outcome result = run_on(open_context(devices, "tile", "11", NULL), &lively, TICKS);
        for (int k = 0; k < KINDS; k++) {
            double gained = 0, lost = 0;
            for (int tick = 1; tick <= TICKS; tick++) {
                gained += result.rows[tick][gains[k]];
                lost += result.rows[tick][SLUICE_PLATELET_DEATHS + k];
                CU_ASSERT_EQUAL(result.rows[tick][SLUICE_PLATELETS + k],
                                result.rows[0][SLUICE_PLATELETS + k] + gained - lost);
            }
            CU_ASSERT(s >= LONG_SHAPES || (gained > 100 && lost > 100));
        }
        check_sums(result.rows[TICKS], &result.last);
        outcome_free(&result);
        scene_free(&lively);
    }
}

/* Nothing else changes the matrix here. */
static void new_matrix_is_what_the_matrix_gains(void) {
    scene made = inert_scene(shapes[1], 2);
    scene_set(&made, "fibroblast.density=60000 fibroblast.activation=1 tgfb1.baseline=1000");
    outcome result = run_on(open_context(devices, "tile", "11", NULL), &made, TICKS);
    for (int m = 0; m < COMPONENTS; m++) {
        double laid = 0;
        for (int tick = 1; tick <= TICKS; tick++)
            laid += result.rows[tick][SLUICE_NEW_COLLAGEN + m];
        CU_ASSERT(laid > 1e-3);
        CU_ASSERT_DOUBLE_EQUAL(result.rows[TICKS][SLUICE_COLLAGEN + m] - 1, laid, 1e-6);
    }
    outcome_free(&result);
    scene_free(&made);
}

static void every_column_has_a_name_of_its_own_and_a_unit(void) {
    for (int column = 0; column < SLUICE_SERIES_COUNT; column++) {
        CU_ASSERT(strlen(sluice_tissue_series_unit(column)) > 0);
        for (int other = 0; other < column; other++)
            CU_ASSERT_STRING_NOT_EQUAL(sluice_tissue_series_name(column),
                                       sluice_tissue_series_name(other));
    }
    CU_ASSERT_STRING_EQUAL(sluice_tissue_series_name(SLUICE_FIBROBLAST_BIRTHS),
                           "fibroblast_births");
    CU_ASSERT_STRING_EQUAL(sluice_tissue_series_name(SLUICE_NEW_HYALURONAN), "new_hyaluronan");
    CU_ASSERT_STRING_EQUAL(sluice_tissue_field_name(SLUICE_AGE), "age");
    CU_ASSERT_PTR_NULL(sluice_tissue_series_name(SLUICE_SERIES_COUNT));
    CU_ASSERT_PTR_NULL(sluice_tissue_field_name(SLUICE_FIELD_COUNT));
}

int main(int count, char **arguments) {
    static const test_case cases[] = {TEST_CASE(each_row_sums_up_the_state),
                                      TEST_CASE(means_keep_their_digits_at_any_scale),
                                      TEST_CASE(counts_balance_births_arrivals_and_deaths),
                                      TEST_CASE(new_matrix_is_what_the_matrix_gains),
                                      TEST_CASE(every_column_has_a_name_of_its_own_and_a_unit)};
    choose_devices(count, arguments);
    return RUN_TESTS(cases);
}
