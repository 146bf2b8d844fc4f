/* Tiles, budgets, devices, pauses and resumes, none of which may change the answer. */
#include "rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *devices;

static double swirl(const double place[AXES]) {
    return sin(7 * place[Z] + 1) * cos(5 * place[Y]) + sin(9 * place[X] + 3 * place[Z]);
}

static double in_winding_tube(const double place[AXES]) {
    return 0.33 - hypot(place[Y] - 0.55, place[X] - 0.65 - 0.2 * sin(2 * M_PI * place[Z] / 3.7));
}

#define SMALL_BOX .shape = {37, 11, 13}, .spacing = 0.1
#define SWIRLING .velocity = {swirl, swirl, swirl}

static const scenario samples[] = {
    {{SMALL_BOX, .viscosity = 0.01, .scheme = SLUICE_VISCOSITY_EXPLICIT}, SWIRLING},
    {{SMALL_BOX, .viscosity = 3, .scheme = SLUICE_VISCOSITY_IMPLICIT, .pulse = {0, 5, 0},
      .period = 2, .walls = {[Z] = {true, {{0, 1, 0}, {0, 0, -1}}}, [X] = {true}}},
     SWIRLING},
    {{SMALL_BOX, .viscosity = 3, .drop = {90}}, in_winding_tube, true, SWIRLING},
    {{SMALL_BOX, .viscosity = 0.01, .scheme = SLUICE_VISCOSITY_EXPLICIT,
      .walls = {[Z] = {true}, [Y] = {true}}},
     in_winding_tube,
     SWIRLING},
    {{.shape = {41, 1, 67}, .spacing = 0.1, .viscosity = 1, .walls = {[X] = {true, {{1}}}}},
     SWIRLING},
    {{.shape = {5, 37, 41}, .spacing = 0.03, .viscosity = 1, .drop = {9}}, in_winding_tube, true}};

enum { SAMPLES = sizeof samples / sizeof *samples, WIDE_SAMPLE = SAMPLES - 1, STEPS = 4 };

static void close_within_budgets(sluice_context *context) {
    for (int i = 0; i < sluice_device_count(context); i++) {
        sluice_device_info device = sluice_device_describe(context, i);
        CU_ASSERT(device.counters.peak_bytes <= device.budget);
    }
    ASSERT_OK(sluice_context_destroy(context));
}

static snapshot run_and_close(sluice_context *context, const scenario *plot) {
    snapshot end = run_flow(context, plot, NULL, STEPS, INFINITY);
    close_within_budgets(context);
    return end;
}

static void check_same(const snapshot *plain, snapshot other, double bound) {
    const sluice_flow_measures *a = &plain->measures, *b = &other.measures;
    ASSERT_SMALL(velocity_change(plain, &other), bound);
    ASSERT_SMALL(other.clock.time / plain->clock.time - 1, bound);
    CU_ASSERT(other.clock.step == plain->clock.step);
    CU_ASSERT(fabs(a->energy - b->energy) <= 1e-11 * a->energy);
    CU_ASSERT(fabs(a->dissipation - b->dissipation) <= 1e-11 * a->dissipation);
    CU_ASSERT(fabs(a->wall_shear_stress - b->wall_shear_stress) <=
              1e-11 * fabs(a->wall_shear_stress));
    CU_ASSERT(fabs(a->fluid_share - b->fluid_share) <= 1e-11);
    snapshot_free(&other);
}

static void tiles_and_threads_change_only_the_rounding(void) {
    static const char *const settings[][2] = {{"tile", "1"}, {"tile", "7"}, {"threads", "3"}};
    for (int index = 0; index < SAMPLES; index++) {
        snapshot plain = run_and_close(open_context("cpu", NULL), &samples[index]);
        CU_ASSERT(!plain.plan.streams);
        for (int i = 0; i < 3; i++) {
            sluice_context *context = open_context(devices, settings[i][0], settings[i][1], NULL);
            check_same(&plain, run_and_close(context, &samples[index]), 1e-11);
        }
        snapshot_free(&plain);
    }
}

/* 0 if the flow fits in `budget` bytes, or else the least that its refusal names. */
static long long named_budget(const char *list, const char *name, long long budget,
                              const scenario *plot) {
    char text[32], words[64];
    snprintf(text, sizeof text, "%lld", budget);
    snprintf(words, sizeof words, "the least %s that works is ", name);
    sluice_context *context = open_context(list, name, text, NULL);
    sluice_flow *flow;
    sluice_status status = open_flow(context, plot, NULL, &flow);
    const char *named = status == SLUICE_OK ? NULL : strstr(sluice_last_error(), words);
    if (status != SLUICE_OK)
        ASSERT_FAILS(status, SLUICE_ERROR_INPUT, words);
    long long least = named ? strtoll(named + strlen(words), NULL, 10) : 0;
    sluice_flow_destroy(flow);
    close_within_budgets(context);
    return least;
}

static void the_least_budget_is_named_and_changes_only_the_rounding(void) {
    /* Beside cards that are too small, the CPU would take the flow. */
    char list[64], budget[32];
    const char *host = strstr(devices, ",cpu");
    snprintf(list, sizeof list, "%.*s", (int)(host ? host - devices : 63), devices);
    bool on_host = strcmp(list, "cpu") == 0;
    const char *name = on_host ? "host-memory" : "device-memory";
    long long small = on_host ? 256 << 10 : 16 << 10;
    for (int index = 0; index < SAMPLES; index++) {
        const scenario *plot = &samples[index];
        long long least = named_budget(list, name, small, plot);
        CU_ASSERT(least > 0 ? named_budget(list, name, least - least / 20, plot) == least
                            : on_host && index != WIDE_SAMPLE);
        snprintf(budget, sizeof budget, "%lld", least > 0 ? least : small);
        snapshot plain = run_and_close(open_context("cpu", NULL), plot);
        snapshot tight = run_and_close(open_context(list, name, budget, NULL), plot);
        CU_ASSERT(tight.plan.streams);
        check_same(&plain, tight, 1e-11);
        snapshot_free(&plain);
    }
}

/* The steps are chosen, and the run is long enough for them to be chosen again. */
static void pauses_and_resumes_change_nothing(void) {
    sluice_context *context = open_context(devices, "reproducible", "1", NULL);
    for (int index = 0; index < SAMPLES; index++) {
        const scenario *plot = &samples[index];
        snapshot whole = run_flow(context, plot, NULL, 35, INFINITY);
        sluice_flow *flow;
        ASSERT_OK(open_flow(context, plot, NULL, &flow));
        ASSERT_OK(sluice_flow_advance(flow, 1, INFINITY));
        ASSERT_OK(sluice_flow_advance(flow, 0, INFINITY));
        ASSERT_OK(sluice_flow_advance(flow, 12, INFINITY));
        snapshot saved = take_snapshot(context, plot, flow);
        ASSERT_OK(sluice_flow_advance(flow, 22, INFINITY));
        check_same(&whole, take_snapshot(context, plot, flow), 0);
        sluice_flow_destroy(flow);
        check_same(&whole, run_flow(context, plot, &saved, 22, INFINITY), 0);
        snapshot_free(&saved);
        snapshot_free(&whole);
    }
    close_within_budgets(context);
}

static void a_resume_keeps_the_shortened_steps_of_a_stop(void) {
    sluice_context *context = open_context(devices, "reproducible", "1", NULL);
    scenario plot = samples[1];
    plot.setup.time_step = 0.004;
    sluice_flow *flow;
    ASSERT_OK(open_flow(context, &plot, NULL, &flow));
    ASSERT_OK(sluice_flow_advance(flow, INT64_MAX, 0.01));
    snapshot saved = take_snapshot(context, &plot, flow);
    ASSERT_OK(sluice_flow_advance(flow, 9, INFINITY));
    snapshot whole = take_snapshot(context, &plot, flow);
    sluice_flow_destroy(flow);
    check_same(&whole, run_flow(context, &plot, &saved, 9, INFINITY), 0);
    snapshot_free(&saved);
    snapshot_free(&whole);
    close_within_budgets(context);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(tiles_and_threads_change_only_the_rounding),
        TEST_CASE(the_least_budget_is_named_and_changes_only_the_rounding),
        TEST_CASE(a_resume_keeps_the_shortened_steps_of_a_stop),
        TEST_CASE(pauses_and_resumes_change_nothing)};
    devices = devices_to_test(argc, argv);
    return RUN_TESTS(cases);
}
