/* Transforms that ranks share, on the devices that the first argument lists. */
#include "ranks_harness.h"
#include "trial.h"

#include <sluice/store.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

static sluice_ranks *world;
static const char *devices;

static bool is_last_rank(void) {
    return sluice_ranks_index(world) == sluice_ranks_count(world) - 1;
}

static void run_trial(sluice_context *context, trial t) {
    t.ranks = world;
    ASSERT_OK(trial_run(context, &t));
}

static void each_form_of_awkward_shapes(void) {
    static const trial sizes[] = {{.rank = 1, .shape = {97}},       {.rank = 1, .shape = {323}},
                                  {.rank = 1, .shape = {360}},      {.rank = 2, .shape = {1, 6}},
                                  {.rank = 2, .shape = {2, 2}},     {.rank = 2, .shape = {23, 3}},
                                  {.rank = 3, .shape = {2, 13, 7}}, {.rank = 3, .shape = {7, 6, 1}},
                                  {.rank = 3, .shape = {11, 1, 8}}};
    sluice_context *context = open_context(devices, NULL);
    for (int i = 0; i < COUNT(sizes) * FORM_COUNT; i++) {
        trial t = sizes[i / FORM_COUNT];
        t.form = i % FORM_COUNT;
        run_trial(context, t);
    }
    ASSERT_OK(sluice_context_destroy(context));
}

/* One rank differs in its devices and its tiles. */
static void any_layout_on_unlike_ranks(void) {
    static const int64_t longest[] = {900, 40, 12};
    uint64_t seed = 3;
    sluice_context *context =
        is_last_rank() ? open_context("cpu", NULL) : open_context(devices, "tile", "3", NULL);
    configure_sims(context, (sluice_sim_behaviour){.seed = seed, .max_delay_us = 20});
    for (int k = 0; k < 60; k++)
        run_trial(context, random_trial(&seed, longest));
    ASSERT_OK(sluice_context_destroy(context));
}

static sluice_context *open_small_budgets(const char *list) {
    return open_context(list, "host-memory", is_last_rank() ? "1M" : "2M", "device-memory", "256K",
                        NULL);
}

/* A share spills, and a plane fits neither a round nor a device. */
static void shares_larger_than_the_budgets(void) {
    static const trial large[] = {{.form = IFFT_IN_PLACE, .rank = 3, .shape = {40, 50, 60}},
                                  {.form = RFFT, .rank = 3, .shape = {5, 100, 110}},
                                  {.form = IRFFT, .rank = 3, .shape = {6, 90, 101}},
                                  {.form = RFFT, .rank = 1, .shape = {90300}},
                                  {.form = IRFFT, .rank = 1, .shape = {60000}}};
    sluice_context *context = open_small_budgets(devices);
    for (int i = 0; i < COUNT(large); i++) {
        trial t = large[i];
        t.in.stored = t.out.stored = true;
        run_trial(context, t);
    }
    CU_ASSERT(sluice_context_totals(context).peak_host_bytes <=
              sluice_context_settings(context)->host_memory);
    ASSERT_OK(sluice_context_destroy(context));
}

/* A store of zeros that counts what it serves. */
typedef struct {
    _Atomic int64_t elements, requests;
    _Atomic bool has_cut_a_plane;
    int64_t failing_request; /* from 1 */
    int64_t chunk_rows;
} counter;

static const sluice_extent cube = {SLUICE_C128, 3, {30, 30, 30}};

static sluice_status count_request(void *self, const sluice_store_request *request) {
    counter *seen = self;
    const int64_t *lo = request->box.lo, *hi = request->box.hi;
    seen->elements += (hi[0] - lo[0]) * (hi[1] - lo[1]) * (hi[2] - lo[2]);
    if (hi[1] - lo[1] < cube.shape[1])
        seen->has_cut_a_plane = true;
    return ++seen->requests == seen->failing_request
               ? sluice_fail(SLUICE_ERROR_IO, "the disk is gone")
               : SLUICE_OK;
}

static sluice_status read_zeros(void *self, const sluice_store_request *request) {
    static const double zero[2];
    sluice_extent extent = cube;
    for (int d = 0; d < 3; d++)
        extent.shape[d] = request->box.hi[d] - request->box.lo[d];
    sluice_copy_strided(&extent, request->data, request->strides, zero, (int64_t[3]){0});
    return count_request(self, request);
}

static sluice_status transform_zeros(sluice_context *context, const sluice_extent *extent,
                                     counter *reads, counter *writes) {
    sluice_array *in = NULL, *out = NULL;
    ASSERT_OK(sluice_array_from_store(
        context, extent,
        &(sluice_store){.self = reads, .read = read_zeros, .granule = {1, reads->chunk_rows}},
        &in));
    ASSERT_OK(sluice_array_from_store(
        context, extent,
        &(sluice_store){.self = writes, .read = read_zeros, .write = count_request}, &out));
    sluice_status status = sluice_fft_on_ranks(context, world, SLUICE_FORWARD, in, out);
    char *message = strdup(sluice_last_error());
    sluice_array_destroy(in);
    sluice_array_destroy(out);
    sluice_fail(status, "%s", message);
    free(message);
    return status;
}

static void each_moves_only_its_share(void) {
    sluice_context *context = open_context(devices, NULL);
    counter reads = {0}, writes = {0};
    int64_t ranks = sluice_ranks_count(world), share = (int64_t)30 * 30 * 30 / ranks;
    int64_t earlier = sluice_ranks_bytes_sent(world);
    ASSERT_OK(transform_zeros(context, &cube, &reads, &writes));
    CU_ASSERT(reads.elements == share && writes.elements == share);
    int64_t extra = sluice_ranks_bytes_sent(world) - earlier - 16 * (share - share / ranks);
    CU_ASSERT(extra >= 0 && extra < 1024);
    ASSERT_OK(sluice_context_destroy(context));
}

static void writes_are_whole_planes_unless_ranks_would_share_chunks(void) {
    sluice_context *context = open_context(devices, NULL);
    for (int is_chunked = 0; is_chunked < 2; is_chunked++) {
        counter reads = {.chunk_rows = is_chunked ? 30 : 1}, writes = {0};
        ASSERT_OK(transform_zeros(context, &cube, &reads, &writes));
        CU_ASSERT(!(is_chunked ? reads.has_cut_a_plane : writes.has_cut_a_plane));
    }
    ASSERT_OK(sluice_context_destroy(context));
}

static void a_failure_on_one_rank_comes_back_from_all(void) {
    sluice_context *context = open_small_budgets("sim");
    for (int request = 1; request <= 2; request++) {
        counter reads = {.failing_request = is_last_rank() ? request : 0}, writes = {0};
        ASSERT_FAILS(transform_zeros(context, &cube, &reads, &writes), SLUICE_ERROR_IO, "disk");
        CU_ASSERT_EQUAL(writes.elements, 0);
    }
    counter reads = {0}, writes = {.failing_request = is_last_rank()};
    ASSERT_FAILS(transform_zeros(context, &cube, &reads, &writes), SLUICE_ERROR_IO, "disk");
    for (int launches = 0; launches < 4; launches++) {
        if (is_last_rank())
            configure_sims(context, (sluice_sim_behaviour){.fault = SLUICE_SIM_FAIL_LAUNCH,
                                                           .fault_after = launches});
        CU_ASSERT_EQUAL(transform_zeros(context, &cube, &reads, &writes), SLUICE_ERROR_DEVICE);
    }
    run_trial(context, (trial){.form = IRFFT, .rank = 2, .shape = {8, 8}});
    ASSERT_OK(sluice_context_destroy(context));
}

static void a_refusal_comes_before_any_work(void) {
    sluice_context *context =
        open_context("sim", "device-memory", is_last_rank() ? "256" : "1M", NULL);
    counter reads = {0}, writes = {0};
    ASSERT_FAILS(transform_zeros(context, &cube, &reads, &writes), SLUICE_ERROR_INPUT,
                 "least device-memory");
    sluice_extent own = cube;
    own.shape[1] = is_last_rank() ? 29 : 30;
    ASSERT_FAILS(transform_zeros(context, &own, &reads, &writes), SLUICE_ERROR_INPUT, "differ");
    own.shape[1] = is_last_rank() ? 0 : 30;
    ASSERT_FAILS(transform_zeros(context, &own, &reads, &writes), SLUICE_ERROR_INPUT, "empty");
    CU_ASSERT_EQUAL(reads.elements, 0);
    ASSERT_OK(sluice_context_destroy(context));
}

static void the_least_host_budget_works(void) {
    const trial t = {
        .form = RFFT, .rank = 2, .shape = {2, 3600}, .in.stored = true, .ranks = world};
    sluice_context *context = open_context("cpu", "host-memory", "1M", NULL);
    ASSERT_FAILS(trial_run(context, &t), SLUICE_ERROR_INPUT, "least host-memory that works is");
    char least[32];
    snprintf(least, sizeof least, "%lld",
             strtoll(strstr(sluice_last_error(), "works is") + 8, NULL, 10));
    ASSERT_OK(sluice_context_destroy(context));
    context = open_context("cpu", "host-memory", least, NULL);
    run_trial(context, t);
    ASSERT_OK(sluice_context_destroy(context));
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(each_form_of_awkward_shapes),
        TEST_CASE(any_layout_on_unlike_ranks),
        TEST_CASE(shares_larger_than_the_budgets),
        TEST_CASE(each_moves_only_its_share),
        TEST_CASE(writes_are_whole_planes_unless_ranks_would_share_chunks),
        TEST_CASE(a_failure_on_one_rank_comes_back_from_all),
        TEST_CASE(a_refusal_comes_before_any_work),
        TEST_CASE(the_least_host_budget_works)};
    devices = devices_to_test(argc, argv);
    return run_on_ranks(&world, cases, COUNT(cases));
}
