/* How cells move. Each starts with an age of its own, by which it can be found again. */
#include "support/runs.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_CELLS = 1900, TICKS = 12 };

typedef struct {
    int64_t count;
    int64_t places[MOST_CELLS];
} census;

static void add_cell(scene *to, census *cells, int64_t place, sluice_cell kind) {
    state_set(&to->given, SLUICE_CELL, place, kind);
    state_set(&to->given, SLUICE_AGE, place, (double)cells->count);
    cells->places[cells->count++] = place;
}

static void scatter_neutrophils(scene *over, census *cells, int percent) {
    uint64_t random = over->setup.seed;
    cells->count = 0;
    for (int64_t i = 0; i < over->given.patches && cells->count < MOST_CELLS; i++)
        if (random_below(&random, 100) < percent || i == 0)
            add_cell(over, cells, i, SLUICE_NEUTROPHIL);
}

/* Each of the cells must be there once, and no other. */
static void find_cells(const state *now, int64_t ticks, census *cells) {
    for (int64_t c = 0; c < cells->count; c++)
        cells->places[c] = -1;
    int64_t found = 0;
    for (int64_t i = 0; i < now->patches; i++) {
        if (state_value(now, SLUICE_CELL, i) == SLUICE_NO_CELL)
            continue;
        int64_t c = (int64_t)state_value(now, SLUICE_AGE, i) - ticks;
        CU_ASSERT_FATAL(c >= 0 && c < cells->count && cells->places[c] < 0);
        cells->places[c] = i;
        found++;
    }
    CU_ASSERT_EQUAL_FATAL(found, cells->count);
}

typedef struct {
    int64_t longest;
    double sums[AXES], squares[AXES];
} steps;

/* Tick by tick. It leaves `cells` as they are at the end. */
static steps follow_cells(const scene *of, census *cells, int64_t ticks) {
    sluice_context *context = open_context(devices, "tile", "8", NULL);
    sluice_tissue *world = make_world(context, of);
    state now = state_without_fields(of->setup.shape);
    state_set_all(&now, SLUICE_CELL, 0);
    state_set_all(&now, SLUICE_AGE, 0);
    steps seen = {0};
    for (int64_t tick = 1; tick <= ticks; tick++) {
        census before = *cells;
        series_row row;
        ASSERT_OK(sluice_tissue_advance(world, 1, &row));
        ASSERT_OK(try_export(context, world, NULL, &now));
        find_cells(&now, tick, cells);
        CU_ASSERT_EQUAL(row[SLUICE_CELLS], cells->count);
        for (int64_t c = 0; c < cells->count; c++) {
            for (int axis = 0; axis < AXES; axis++) {
                int64_t step = state_position(&now, cells->places[c], axis) -
                               state_position(&now, before.places[c], axis);
                seen.longest = llabs(step) > seen.longest ? llabs(step) : seen.longest;
                seen.sums[axis] += (double)step;
                seen.squares[axis] += (double)(step * step);
            }
        }
    }
    state_free(&now);
    sluice_tissue_destroy(world);
    ASSERT_OK(sluice_context_destroy(context));
    return seen;
}

static void no_cell_moves_further_than_the_longest_step(void) {
    static const int limits[] = {1, 2, 4, 7};
    for (int i = 0; i < 4 * LONG_SHAPES; i++) {
        scene made = inert_scene(shapes[i / 4], i);
        census cells;
        scene_set(&made, "neutrophil.speed=1e5");
        ASSERT_OK(sluice_parameters_set(made.parameters, "cells.longest_step", limits[i % 4]));
        scatter_neutrophils(&made, &cells, 9);
        CU_ASSERT_EQUAL(follow_cells(&made, &cells, 3).longest, limits[i % 4]);
        scene_free(&made);
    }
}

/* In the thin worlds a step is longer than a side. */
static void crowded_worlds_lose_no_cell(void) {
    static const int64_t small[][AXES] = {
        {37, 7, 7}, {3, 53, 11}, {2, 3, 211}, {1, 41, 1}, {1, 1, 1}};
    static const int percents[] = {50, 95, 100};
    for (int i = 0; i < 15; i++) {
        scene made = inert_scene(small[i / 3], i);
        census cells;
        scene_set(&made, "neutrophil.speed=1e5 cells.longest_step=7");
        scatter_neutrophils(&made, &cells, percents[i % 3]);
        steps seen = follow_cells(&made, &cells, TICKS);
        CU_ASSERT_EQUAL(seen.longest > 0, cells.count < made.given.patches);
        scene_free(&made);
    }
}

static void cells_driven_at_every_wall_stay_inside(void) {
    static const int64_t shape[AXES] = {19, 23, 17};
    for (int wall = 0; wall < 2 * AXES; wall++) {
        int axis = wall / 2;
        scene made = inert_scene(shape, wall);
        census cells;
        scene_set(&made, "neutrophil.speed=1e5 neutrophil.chemotaxis=1e6 cells.longest_step=3");
        scatter_neutrophils(&made, &cells, 3);
        for (int64_t i = 0; i < made.given.patches; i++) {
            int64_t position = state_position(&made.given, i, axis);
            state_set(&made.given, SLUICE_IL8, i,
                      100 * (double)(wall % 2 ? position : shape[axis] - 1 - position));
        }
        follow_cells(&made, &cells, 2 * (int64_t)TICKS);
        int64_t arrived = 0;
        for (int64_t c = 0; c < cells.count; c++)
            arrived += llabs(state_position(&made.given, cells.places[c], axis) -
                             wall % 2 * (shape[axis] - 1)) <= 3;
        CU_ASSERT(arrived > cells.count * 9 / 10);
        scene_free(&made);
    }
}

/* In a crowd, a rule for conflicts that favoured one side would show as a drift. */
static void without_a_gradient_no_direction_is_favoured(void) {
    enum { SIDE = 41, BLOCK = 12, WORLDS = 6 };
    steps all = {0};
    for (int seed = 0; seed < WORLDS; seed++) {
        scene made = inert_scene((int64_t[]){SIDE - 1 + seed % 2 * 2, SIDE, SIDE}, seed);
        census cells = {0};
        scene_set(&made, "neutrophil.speed=45 il8.baseline=50");
        for (int i = 0; i < BLOCK * BLOCK * BLOCK; i++) {
            const int64_t at[AXES] = {14 + i / BLOCK / BLOCK, 14 + i / BLOCK % BLOCK,
                                      14 + i % BLOCK};
            add_cell(&made, &cells, state_index(&made.given, at), SLUICE_NEUTROPHIL);
        }
        steps seen = follow_cells(&made, &cells, 7);
        for (int axis = 0; axis < AXES; axis++) {
            all.sums[axis] += seen.sums[axis];
            all.squares[axis] += seen.squares[axis];
        }
        scene_free(&made);
    }
    for (int axis = 0; axis < AXES; axis++) {
        CU_ASSERT(all.squares[axis] > 5000);
        CU_ASSERT(fabs(all.sums[axis]) < 4 * sqrt(all.squares[axis]));
        CU_ASSERT_DOUBLE_EQUAL(all.squares[axis] / all.squares[(axis + 1) % AXES], 1, 0.08);
    }
}

static void cells_enter_only_the_lamina(void) {
    scene made = inert_scene(shapes[3], 5);
    census cells;
    scene_set(&made, "neutrophil.speed=90 neutrophil.recruitment=0 macrophage.recruitment=0");
    scatter_neutrophils(&made, &cells, 30);
    for (int64_t i = 0; i < made.given.patches; i++)
        state_set(&made.given, SLUICE_GROUND, i,
                  state_value(&made.given, SLUICE_CELL, i) ? SLUICE_LAMINA : (double)(i % 3));
    CU_ASSERT(follow_cells(&made, &cells, TICKS).longest > 0);
    for (int64_t c = 0; c < cells.count; c++)
        CU_ASSERT_EQUAL(state_value(&made.given, SLUICE_GROUND, cells.places[c]), SLUICE_LAMINA);
    scene_free(&made);
}

static void daughters_fill_a_world_and_then_stop(void) {
    scene made = inert_scene((int64_t[]){3, 31, 5}, 6);
    scene_set(
        &made,
        "fibroblast.division=2 fibroblast.confluence=inf fgf.baseline=1e9 fibroblast.speed=0");
    for (int64_t i = 0; i < made.given.patches; i += 23) {
        state_set(&made.given, SLUICE_CELL, i, SLUICE_FIBROBLAST);
        state_set(&made.given, SLUICE_ACTIVE, i, 1);
    }
    scene_set(&made, "fibroblast.activation=1 tgfb1.baseline=1e9");
    outcome result = run_on(open_context(devices, "tile", "4", NULL), &made, 60);
    double cells = result.rows[0][SLUICE_CELLS];
    for (int tick = 1; tick <= 60; tick++) {
        CU_ASSERT(result.rows[tick][SLUICE_FIBROBLAST_BIRTHS] <= cells);
        cells += result.rows[tick][SLUICE_FIBROBLAST_BIRTHS];
    }
    CU_ASSERT_EQUAL(cells, made.given.patches);
    CU_ASSERT_EQUAL(state_count(&result.last, SLUICE_CELL, SLUICE_FIBROBLAST), made.given.patches);
    CU_ASSERT_EQUAL(state_count(&result.last, SLUICE_AGE, 60), result.rows[0][SLUICE_CELLS]);
    outcome_free(&result);
    scene_free(&made);
}

static void age_stops_at_its_limit(void) {
    scene made = inert_scene(shapes[SHAPES - 1], 7);
    state_set(&made.given, SLUICE_CELL, 0, SLUICE_MACROPHAGE);
    state_set(&made.given, SLUICE_AGE, 0, 2045);
    outcome result = run_on(open_context(devices, NULL), &made, 5);
    CU_ASSERT_EQUAL(state_value(&result.last, SLUICE_AGE, 0), 2047);
    outcome_free(&result);
    scene_free(&made);
}

int main(int count, char **arguments) {
    static const test_case cases[] = {TEST_CASE(no_cell_moves_further_than_the_longest_step),
                                      TEST_CASE(crowded_worlds_lose_no_cell),
                                      TEST_CASE(cells_driven_at_every_wall_stay_inside),
                                      TEST_CASE(without_a_gradient_no_direction_is_favoured),
                                      TEST_CASE(cells_enter_only_the_lamina),
                                      TEST_CASE(daughters_fill_a_world_and_then_stop),
                                      TEST_CASE(age_stops_at_its_limit)};
    choose_devices(count, arguments);
    return RUN_TESTS(cases);
}
