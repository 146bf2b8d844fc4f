/* Seams, periodic sides, budgets and resumes, none of which may change what the cells do. */
#include "scenes.h"

#include <stdio.h>
#include <string.h>

enum { STEPS = 8 };

static const char *devices;

static double in_tube_along_z(const double place[AXES]) {
    return 5.2 - hypot(place[Y] - 6, place[X] - 6);
}

#define RED_CELLS(how_many)                                                                        \
    {.membrane = RED_MEMBRANE, .inner_viscosity = 6, .count = (how_many)}, 162

/* Cells touch each other and the walls, and lie across periodic sides. */
static const scene samples[] = {
    {{.setup = {{12, 11, 13}, 1, PLASMA}},
     RED_CELLS(2),
     .centres = {{1.8, 0.3, 12}, {4.9, 0.8, 0.5}},
     .shear_rate = 0.3},
    {{.setup = {{13, 12, 12}, 1, PLASMA, .drop = {0.2}}, in_tube_along_z},
     RED_CELLS(2),
     .centres = {{12.6, 6.9, 6}, {2.7, 6, 6}}},
    {{.setup = {{12, 11, 13}, 1, PLASMA}},
     RED_CELLS(1),
     .centres = {{6.2, 5.4, 6.7}},
     .pull = 40,
     .pulled_share = 0.05}};

enum { SAMPLES = sizeof samples / sizeof *samples, PULLED = 2 };

/* `shift` may be NULL. It frees `other`. */
static void check_same(const outcome *plain, outcome *other, const double *shift, double bound) {
    double largest = 0;
    for (int64_t i = 0; i < plain->numbers; i++) {
        double moved = shift ? shift[i % AXES] : 0;
        double gap = fabs(other->positions[i] - moved - plain->positions[i]) +
                     fabs(other->guess[i] - moved - plain->guess[i]);
        largest = gap <= largest ? largest : gap;
    }
    ASSERT_SMALL(largest, bound);
    ASSERT_WITHIN(plain->cells->stretch, 1.002, 2);
    if (!shift)
        ASSERT_SMALL(velocity_change(&plain->fluid, &other->fluid), 100 * bound);
    outcome_free(other);
}

static outcome *run_briefly(sluice_context *context, const scene *plot) {
    return run_scene(context, plot, NULL, STEPS, INFINITY);
}

static void periodic_sides_are_no_different(void) {
    const double shifts[][AXES] = {{6, 5, 7}, {-30, 17, -45}};
    outcome *plain = run_briefly(open_context(devices, NULL), &samples[PULLED]);
    for (size_t i = 0; i < sizeof shifts / sizeof *shifts; i++) {
        scene moved = samples[PULLED];
        for (int axis = 0; axis < AXES; axis++)
            moved.centres[0][axis] += shifts[i][axis];
        check_same(plain, run_briefly(open_context(devices, NULL), &moved), shifts[i], 1e-8);
    }
    outcome_free(plain);
}

/* On the list's first card, or else on a sim: a CPU beside it would take the flow. */
static outcome *run_in_least_budget(const scene *plot) {
    const char *card = strstr(devices, "cuda") ? "cuda:0" : "sim", *words = " that works is ";
    char least[32] = "";
    sluice_context *context = open_context(card, "device-memory", "16K", NULL);
    sluice_flow *flow;
    ASSERT_FAILS(open_scene(context, plot, NULL, &flow), SLUICE_ERROR_INPUT, words);
    const char *named = strstr(sluice_last_error(), words);
    CU_ASSERT_FATAL(named && sscanf(named + strlen(words), "%31[0-9]", least) == 1);
    ASSERT_OK(sluice_context_destroy(context));
    outcome *end = run_briefly(open_context(card, "device-memory", least, NULL), plot);
    CU_ASSERT(end->fluid.plan.streams);
    return end;
}

static void seams_and_budgets_change_only_the_rounding(void) {
    for (int index = 0; index < SAMPLES; index++) {
        const scene *plot = &samples[index];
        outcome *plain = run_briefly(open_context("cpu", NULL), plot);
        check_same(plain, run_briefly(open_context(devices, "tile", "5", NULL), plot), NULL, 1e-8);
        check_same(plain, run_in_least_budget(plot), NULL, 1e-8);
        outcome_free(plain);
    }
}

/* There are enough vertices for the CPU to share out its planes. */
static void threads_change_only_the_rounding(void) {
    scene plot = samples[0];
    plot.vertex_count = 2562;
    outcome *plain = run_briefly(open_context("cpu", "threads", "1", NULL), &plot);
    check_same(plain, run_briefly(open_context(devices, "threads", "3", NULL), &plot), NULL, 1e-8);
    outcome_free(plain);
}

static outcome *run_exactly(const scene *plot, const outcome *resumed, int64_t steps) {
    return run_scene(open_context(devices, "reproducible", "1", NULL), plot, resumed, steps,
                     INFINITY);
}

/* The run is long enough for its step to be chosen again. */
static void a_resume_gives_the_same_bits(void) {
    for (int index = 0; index < SAMPLES; index++) {
        outcome *whole = run_exactly(&samples[index], NULL, 45);
        outcome *part = run_exactly(&samples[index], NULL, 27);
        check_same(whole, run_exactly(&samples[index], part, 18), NULL, 0);
        outcome_free(part);
        outcome_free(whole);
    }
}

/* Each halving of the step quarters the error, in a fluid heavy enough for the steps to follow. */
static void vertices_move_to_second_order(void) {
    scene plot = {{.setup = {{12, 12, 12}, 1, 0.1, 1.2, .scheme = SLUICE_VISCOSITY_IMPLICIT}},
                  {.membrane = {SLUICE_NEO_HOOKEAN, 3}, .count = 1},
                  162,
                  3,
                  {{6, 6, 6}},
                  .shear_rate = 0.5};
    double deformations[3];
    for (int i = 0; i < 3; i++) {
        plot.fluid.setup.time_step = 0.04 / (1 << i);
        outcome *end = run_scene(open_context(devices, NULL), &plot, NULL, INT64_MAX, 0.48);
        deformations[i] = end->cells->deformation;
        outcome_free(end);
    }
    ASSERT_WITHIN((deformations[0] - deformations[1]) / (deformations[1] - deformations[2]), 3.5,
                  4.5);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {TEST_CASE(periodic_sides_are_no_different),
                                      TEST_CASE(seams_and_budgets_change_only_the_rounding),
                                      TEST_CASE(threads_change_only_the_rounding),
                                      TEST_CASE(a_resume_gives_the_same_bits),
                                      TEST_CASE(vertices_move_to_second_order)};
    devices = devices_to_test(argc, argv);
    return RUN_TESTS(cases);
}
