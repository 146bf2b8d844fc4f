/* The transforms, on the devices that the first argument lists. */
#include "harness.h"
#include "trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

static const char *devices;
static const int64_t longest[] = {600, 48, 14};

static bool has_card(void) {
    return strcmp(devices, "cpu") != 0;
}

/* The first device alone, so that nothing can fall back to the CPU. */
static const char *first_device(void) {
    return strstr(devices, "cuda") ? "cuda:0" : has_card() ? "sim" : "cpu";
}

static void run_each_form(sluice_context *context, trial t) {
    for (t.form = 0; t.form < FORM_COUNT; t.form++) {
        t.single = (t.form / 2 + t.shape[0]) % 2;
        ASSERT_OK(trial_run(context, &t));
    }
}

static void any_size_in_both_precisions(void) {
    static const trial sizes[] = {
        {.rank = 1, .shape = {1}},         {.rank = 1, .shape = {2}},
        {.rank = 1, .shape = {97}},        {.rank = 1, .shape = {256}},
        {.rank = 2, .shape = {7, 1}},      {.rank = 2, .shape = {1, 6}},
        {.rank = 2, .shape = {67, 50}},    {.rank = 3, .shape = {1, 1, 1}},
        {.rank = 3, .shape = {5, 1, 2}},   {.rank = 3, .shape = {16, 8, 32}},
        {.rank = 3, .shape = {13, 11, 17}}};
    sluice_context *context = open_context(devices, NULL);
    for (int i = 0; i < COUNT(sizes) * FORM_COUNT * 2; i++) {
        trial t = sizes[i / 2 / FORM_COUNT];
        t.form = i / 2 % FORM_COUNT;
        t.single = i % 2;
        ASSERT_OK(trial_run(context, &t));
    }
    ASSERT_OK(sluice_context_destroy(context));
}

static void any_layout_memory_and_tile(void) {
    static const char *const tiles[] = {"auto", "3", "8"};
    uint64_t seed = 1;
    for (int i = 0; i < COUNT(tiles); i++) {
        sluice_context *context = open_context(devices, "tile", tiles[i], NULL);
        configure_sims(context, (sluice_sim_behaviour){.seed = seed, .max_delay_us = 20});
        for (int k = 0; k < 80; k++) {
            trial t = random_trial(&seed, longest);
            ASSERT_OK(trial_run(context, &t));
        }
        ASSERT_OK(sluice_context_destroy(context));
    }
}

static void threads_share_a_large_array(void) {
    sluice_context *context = open_context(devices, "threads", "3", NULL);
    run_each_form(context, (trial){.rank = 3, .shape = {33, 35, 62}, .in.ghosts = 1});
    ASSERT_OK(sluice_context_destroy(context));
}

static void a_long_line(void) {
    sluice_context *context = open_context(devices, "threads", "4", NULL);
    static const fft_form forms[] = {IFFT_IN_PLACE, RFFT, IRFFT};
    for (int i = 0; i < COUNT(forms); i++)
        ASSERT_OK(trial_run(context, &(trial){.form = forms[i], .rank = 1, .shape = {270000}}));
    ASSERT_OK(sluice_context_destroy(context));
}

static sluice_context *open_small_card(int64_t bytes) {
    char budget[32];
    snprintf(budget, sizeof budget, "%lld", (long long)bytes);
    return open_context(first_device(), "device-memory", budget, NULL);
}

/* Each budget from the one that the refusal names upwards brings fewer passes or larger tiles. */
static void the_least_budget_works_and_so_do_larger_ones(void) {
    uint64_t seed = 2;
    sluice_context *tiny = open_small_card(256);
    for (int i = 0; i < (strstr(devices, "cuda") ? 16 : 100); i++) {
        trial t = random_trial(&seed, longest);
        ASSERT_FAILS(trial_run(tiny, &t), SLUICE_ERROR_INPUT, "least device-memory that works is");
        int64_t least = strtoll(strstr(sluice_last_error(), "works is") + 8, NULL, 10);
        for (int64_t budget = least; budget < 10 * least; budget *= 3) {
            sluice_context *context = open_small_card(budget);
            ASSERT_OK(trial_run(context, &t));
            ASSERT_OK(sluice_context_destroy(context));
        }
    }
    ASSERT_OK(sluice_context_destroy(tiny));
}

static void lines_that_do_not_fit_are_split(void) {
    static const int64_t lengths[] = {900, 945, 686};
    sluice_context *context = open_small_card(8 << 10);
    for (int i = 0; i < 2 * COUNT(lengths); i++) {
        layout both = {.stored = i % 2, .ghosts = 1};
        run_each_form(context,
                      (trial){.rank = 1, .shape = {lengths[i / 2]}, .in = both, .out = both});
    }
    ASSERT_FAILS(trial_run(context, &(trial){.rank = 1, .shape = {997}}), SLUICE_ERROR_INPUT,
                 "least device-memory");
    ASSERT_OK(sluice_context_destroy(context));
}

static void files_larger_than_the_host_budget(void) {
    sluice_context *context =
        open_context(first_device(), "host-memory", "1M", "device-memory", "256K", NULL);
    trial t = {.rank = 3, .shape = {48, 40, 72}, .in.stored = true, .out.stored = true};
    for (t.form = RFFT; t.form <= IRFFT; t.form++)
        ASSERT_OK(trial_run(context, &t));
    t = (trial){.rank = 1, .shape = {100000}, .in.stored = true, .out.stored = true};
    ASSERT_OK(trial_run(context, &t));
    ASSERT_OK(sluice_context_destroy(context));
}

static void assert_crossings(const trial *t, int64_t budget, double least, double most) {
    double bytes = 16.0 * (double)(t->shape[0] * t->shape[1] * t->shape[2]);
    sluice_context *context = open_small_card(budget);
    ASSERT_OK(trial_run(context, t));
    sluice_totals totals = sluice_context_totals(context);
    CU_ASSERT(totals.bytes_to_device >= least * bytes && totals.bytes_to_device <= most * bytes);
    CU_ASSERT_EQUAL(totals.bytes_from_device, totals.bytes_to_device);
    CU_ASSERT(totals.peak_device_bytes <= budget);
    ASSERT_OK(sluice_context_destroy(context));
}

static void each_pass_crosses_the_link_at_most_once(void) {
    trial t = {.rank = 3, .shape = {32, 32, 32}};
    assert_crossings(&t, 4 << 20, 1, 1);
    assert_crossings(&t, 1900 << 10, 1, 1); /* slabs that stay, then pencils */
    assert_crossings(&t, 1 << 20, 1, 1.5);
    assert_crossings(&t, 256 << 10, 1.5, 2);
    assert_crossings(&t, 32 << 10, 2.5, 3); /* a plane does not fit */
    t.form = FFT_IN_PLACE;
    t.in.memory = ON_CARD;
    assert_crossings(&t, 4 << 20, 0, 0);
    assert_crossings(&t, 256 << 10, 0, 0);
}

static void a_failed_launch_is_reported_and_spoils_no_later_call(void) {
    const sluice_extent spectrum = {SLUICE_C64, 2, {8, 5}}, signal = {SLUICE_F32, 2, {8, 8}};
    float in[80] = {0}, out[64];
    sluice_context *context = open_context("sim", "tile", "2", NULL);
    for (int launches = 0; launches < 7; launches++) {
        configure_sims(context, (sluice_sim_behaviour){.fault = SLUICE_SIM_FAIL_LAUNCH,
                                                       .fault_after = launches});
        CU_ASSERT_EQUAL(
            sluice_fft(context, SLUICE_INVERSE, &spectrum, in, NULL, &signal, out, NULL),
            SLUICE_ERROR_DEVICE);
        ASSERT_OK(trial_run(context, &(trial){.form = IRFFT, .rank = 2, .shape = {8, 8}}));
    }
    ASSERT_OK(sluice_context_destroy(context));
}

static void wrong_arguments_are_refused(void) {
    static const struct {
        sluice_direction direction;
        sluice_extent in, out;
        const char *words;
    } calls[] = {
        {SLUICE_FORWARD, {SLUICE_C64, 2, {3, 0}}, {SLUICE_C64, 2, {3, 0}}, "empty on axis 1"},
        {SLUICE_FORWARD, {SLUICE_I32, 1, {4}}, {SLUICE_C64, 1, {4}}, "real or complex"},
        {SLUICE_FORWARD, {SLUICE_C64, 4, {1, 1, 1, 1}}, {SLUICE_C64, 1, {1}}, "1 to 3 axes"},
        {SLUICE_FORWARD, {SLUICE_C64, 2, {2, 2}}, {SLUICE_C64, 1, {4}}, "2 axes and the output 1"},
        {SLUICE_FORWARD, {SLUICE_F32, 1, {4}}, {SLUICE_C128, 1, {4}}, "precision"},
        {SLUICE_INVERSE, {SLUICE_F32, 1, {4}}, {SLUICE_F32, 1, {4}}, "real output"},
        {SLUICE_FORWARD, {SLUICE_C64, 1, {3}}, {SLUICE_F32, 1, {4}}, "real output"},
        {SLUICE_FORWARD, {SLUICE_C64, 1, {4}}, {SLUICE_C64, 1, {3}}, "output needs 4 there"},
        {SLUICE_FORWARD, {SLUICE_F32, 2, {2, 6}}, {SLUICE_C64, 2, {2, 3}}, "output needs 4 there"},
        {SLUICE_INVERSE, {SLUICE_C64, 1, {6}}, {SLUICE_F32, 1, {6}}, "input needs 4 there"},
        {(sluice_direction)2, {SLUICE_C64, 1, {4}}, {SLUICE_C64, 1, {4}}, "not a direction"}};
    sluice_context *context = open_context(devices, NULL);
    double in[32] = {0}, out[32] = {0};
    for (int i = 0; i < COUNT(calls); i++)
        ASSERT_FAILS(sluice_fft(context, calls[i].direction, &calls[i].in, in, NULL, &calls[i].out,
                                out, NULL),
                     SLUICE_ERROR_INPUT, calls[i].words);
    const sluice_extent square = {SLUICE_C128, 2, {2, 2}};
    ASSERT_FAILS(sluice_fft(context, SLUICE_FORWARD, &square, NULL, NULL, &square, out, NULL),
                 SLUICE_ERROR_INPUT, "the input: the array's data is NULL");
    ASSERT_FAILS(sluice_fft(context, SLUICE_FORWARD, &square, in, NULL, &square, in + 6, NULL),
                 SLUICE_ERROR_INPUT, "overlap");
    ASSERT_FAILS(
        sluice_fft(context, SLUICE_FORWARD, &square, in, NULL, &square, in, (int64_t[]){1, 2}),
        SLUICE_ERROR_INPUT, "overlap");

    sluice_array *fixed = NULL, *array = NULL, *transposed = NULL;
    ASSERT_OK(sluice_array_wrap(context, &square, in, NULL, SLUICE_READ, &fixed));
    ASSERT_OK(sluice_array_wrap(context, &square, out, NULL, SLUICE_READ_WRITE, &array));
    ASSERT_OK(sluice_array_view(array, NULL, (int[]){1, 0}, &transposed));
    ASSERT_FAILS(sluice_fft_arrays(context, SLUICE_FORWARD, array, fixed), SLUICE_ERROR_INPUT,
                 "read-only");
    ASSERT_FAILS(sluice_fft_arrays(context, SLUICE_FORWARD, array, transposed), SLUICE_ERROR_INPUT,
                 "overlap");
    sluice_array_destroy(fixed);
    sluice_array_destroy(array);
    sluice_array_destroy(transposed);
    ASSERT_OK(sluice_context_destroy(context));
}

int main(int count, char **arguments) {
    static const test_case cases[] = {
        TEST_CASE(any_size_in_both_precisions), TEST_CASE(any_layout_memory_and_tile),
        TEST_CASE(threads_share_a_large_array), TEST_CASE(a_long_line),
        TEST_CASE(files_larger_than_the_host_budget),
        TEST_CASE(a_failed_launch_is_reported_and_spoils_no_later_call),
        TEST_CASE(wrong_arguments_are_refused),
        /* The rest need a card. */
        TEST_CASE(the_least_budget_works_and_so_do_larger_ones),
        TEST_CASE(lines_that_do_not_fit_are_split),
        TEST_CASE(each_pass_crosses_the_link_at_most_once)};
    devices = count > 1 ? arguments[1] : "sim";
    require_devices(devices);
    bool is_one_card = has_card() && !strchr(devices, ',');
    return run_tests(__FILE__, cases, COUNT(cases) - (is_one_card ? 0 : 3));
}
