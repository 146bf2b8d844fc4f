/* Tiles, budgets, devices and processes, none of which may change the answer. */
#include "support/stencil.h"
#include "support/verdict.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *devices;

static bool off_two_walls(position place) {
    return place.at[0] != 20 && place.at[0] != 41;
}

/* Each slowest axis is long, so that a small budget holds a few of its planes. */
static const struct {
    equation outline;
    const trial *how;
    bool stretched, masked;
} samples[] = {{{{83, 14, 15}, "dn,pp,nd"}, &direct_f64, .stretched = true},
               {{{83, 14, 15}, "pp,nn,pp"}, &direct_f64},
               {{{60, 301}, "nn,nn", .first_axis_fastest = true}, &direct_f64, .stretched = true},
               {{{83, 14, 15}, "dn,pp,nd"}, &multigrid_f64},
               {{{15, 14, 80}, "nn,pp,pp", .first_axis_fastest = true}, &multigrid_f64},
               {{{151, 60}, "pp,dn"}, &multigrid_f64, .stretched = true},
               {{{67, 12, 13}, "pp,nn,nn"}, &multigrid_f64, .masked = true}};

enum { SAMPLES = sizeof samples / sizeof *samples };

static equation sample(int index) {
    equation problem = equation_start(samples[index].outline);
    equation_add_face_values(&problem, 025);
    if (samples[index].stretched)
        equation_add_widths(&problem);
    if (samples[index].masked) {
        equation_add_coefficient(&problem);
        equation_add_mask(&problem, off_two_walls);
    }
    equation_balance(&problem);
    return problem;
}

/* Also checks that no budget was passed. */
static answer solve_and_close(sluice_context *context, const equation *problem, const trial *how) {
    answer result = solve(context, problem, how);
    for (int i = 0; i < sluice_device_count(context); i++) {
        sluice_device_info device = sluice_device_describe(context, i);
        CU_ASSERT(device.counters.peak_bytes <= device.budget);
    }
    ASSERT_OK(sluice_context_destroy(context));
    return result;
}

static void check_same_as_on_the_cpu(const char *name, const char *value, bool through_stores) {
    for (int index = 0; index < SAMPLES; index++) {
        equation problem = sample(index);
        trial how = *samples[index].how;
        answer plain = solve_and_close(open_context("cpu", NULL), &problem, &how);
        how.through_stores = through_stores;
        how.options.measures_residual = index % 2;
        answer result = solve_and_close(open_context(devices, name, value, NULL), &problem, &how);
        if (check_answer(&problem, &how, &result, NULL) && plain.u) {
            double change = relative_error(&problem, result.u, plain.u);
            expect(change < 1e-11 && result.outcome.cycles == plain.outcome.cycles, &problem, &how,
                   "%s %s changes u by %g, and the cycles from %lld to %lld", name, value, change,
                   (long long)plain.outcome.cycles, (long long)result.outcome.cycles);
        }
        free(result.u);
        free(plain.u);
        equation_free(&problem);
    }
}

static void the_devices_and_threads_change_only_the_rounding(void) {
    check_same_as_on_the_cpu("threads", "3", false);
    check_same_as_on_the_cpu("streams", "0", false);
}

static void tiles_change_only_the_rounding(void) {
    check_same_as_on_the_cpu("tile", "1", false);
    check_same_as_on_the_cpu("tile", "7", false);
    check_same_as_on_the_cpu("tile", "32", false);
}

static void budgets_change_only_the_rounding(void) {
    check_same_as_on_the_cpu("device-memory", "256K", false);
    check_same_as_on_the_cpu("host-memory", "1M", true);
}

/* Gives whether `small` was refused. The budget that the refusal names must then work. */
static bool check_least(const char *name, const char *small, const equation *problem,
                        const trial *how) {
    char words[64], least[32] = "";
    snprintf(words, sizeof words, "the least %s that works is ", name);
    answer result = solve_and_close(open_context(devices, name, small, NULL), problem, how);
    const char *named = strstr(sluice_last_error(), words);
    bool refused = result.status == SLUICE_ERROR_INPUT && named;
    if (refused) {
        sscanf(named + strlen(words), "%31[0-9]", least);
        free(result.u);
        result = solve_and_close(open_context(devices, name, least, NULL), problem, how);
    }
    if (!check_answer(problem, how, &result, NULL))
        printf(" (with %s %s)", name, refused ? least : small);
    free(result.u);
    return refused;
}

static void the_least_device_memory_that_is_named_works(void) {
    for (int index = 0; index < SAMPLES; index++) {
        equation problem = sample(index);
        trial how = *samples[index].how;
        how.options.measures_residual = index % 2;
        bool refused = check_least("device-memory", "1K", &problem, &how);
        CU_ASSERT(refused || strstr(devices, "cpu"));
        equation_free(&problem);
    }
}

/* A plane is larger than the smallest host budget. */
static void the_least_host_memory_that_is_named_works(void) {
    equation problem = equation_start((equation){{5, 184, 180}, "dd,nn,pp"});
    for (int way = 0; way < WAYS; way += 2) {
        trial how = trial_of_way(way);
        how.through_stores = true;
        how.options.tolerance = 1e-4;
        check_least("host-memory", "256K", &problem, &how);
    }
    equation_free(&problem);
}

static void reproducible_runs_give_the_same_bits(void) {
    for (int index = 0; index < SAMPLES; index++) {
        equation problem = sample(index);
        const trial *how = samples[index].how;
        answer results[2];
        for (int run = 0; run < 2; run++) {
            sluice_context *context =
                open_context(devices, "reproducible", "1", "tile", "24", NULL);
            configure_sims(context, (sluice_sim_behaviour){.seed = 5, .max_delay_us = 20 * run});
            results[run] = solve_and_close(context, &problem, how);
        }
        if (check_answer(&problem, how, &results[1], NULL) && results[0].u)
            expect(memcmp(results[0].u, results[1].u, problem.cells * sizeof(double)) == 0,
                   &problem, how, "two runs differ by %g",
                   relative_error(&problem, results[0].u, results[1].u));
        free(results[0].u);
        free(results[1].u);
        equation_free(&problem);
    }
}

static void check_both_methods(sluice_context *context, const equation *problem) {
    check_solve(context, problem, &direct_f64, NULL);
    check_solve(context, problem, &multigrid_f64, NULL);
}

/* The grid is large enough for a team of threads, which the child does not inherit. */
static void a_forked_child_solves_too(void) {
    equation problem = equation_start((equation){{40, 42, 44}, "dn,pp,nn"});
    sluice_context *context = open_context(devices, "threads", "4", NULL);
    check_both_methods(context, &problem);
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        unsigned failures = CU_get_number_of_failures();
        alarm(120);
        check_both_methods(context, &problem);
        _exit(CU_get_number_of_failures() != failures || sluice_context_destroy(context));
    }
    int status = -1;
    waitpid(child, &status, 0);
    CU_ASSERT_EQUAL(status, 0);
    check_both_methods(context, &problem);
    ASSERT_OK(sluice_context_destroy(context));
    equation_free(&problem);
}

/* The card holds under half a field for the direct solver, and one for multigrid. */
static void a_streamed_grid_crosses_the_link_as_seldom_as_promised(void) {
    equation problem = equation_start((equation){{512, 64, 64}, "dd,nn,pp"});
    const double field = 16 << 20, tables_and_states = 1.1;
    const char *card = strstr(devices, "cuda") ? "cuda:0" : "sim";
    for (int cycles = 0; cycles <= 1; cycles++) {
        sluice_context *context = open_context(card, "device-memory", cycles ? "16M" : "6M", NULL);
        answer result = solve(context, &problem, cycles ? &multigrid_f64 : &direct_f64);
        sluice_totals totals = sluice_context_totals(context);
        double writes = cycles ? (double)result.outcome.cycles : 1;
        CU_ASSERT_EQUAL(result.status, SLUICE_OK);
        CU_ASSERT((double)totals.bytes_to_device <= 2 * writes * field * tables_and_states);
        CU_ASSERT((double)totals.bytes_from_device <= writes * field * tables_and_states);
        free(result.u);
        ASSERT_OK(sluice_context_destroy(context));
    }
    equation_free(&problem);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(the_devices_and_threads_change_only_the_rounding),
        TEST_CASE(tiles_change_only_the_rounding),
        TEST_CASE(budgets_change_only_the_rounding),
        TEST_CASE(the_least_device_memory_that_is_named_works),
        TEST_CASE(the_least_host_memory_that_is_named_works),
        TEST_CASE(reproducible_runs_give_the_same_bits),
        TEST_CASE(a_streamed_grid_crosses_the_link_as_seldom_as_promised),
        TEST_CASE(a_forked_child_solves_too)};
    devices = devices_to_test(argc, argv);
    return RUN_TESTS(cases);
}
