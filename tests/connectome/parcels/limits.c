#include "rig.h"

#include <stdio.h>

static brain mask;

static matrix small_problem(void) {
    uint64_t seed = 3;
    fill_box(&mask, 8, 4, 4, 100, &seed);
    return planted_matrix(&mask, 100, 10, &seed);
}

#define ASSERT_REFUSED(as, change, words)                                                          \
    do {                                                                                           \
        matrix x = small_problem();                                                                \
        sluice_profiles subject = profiles_of(context, &x, as);                                    \
        int64_t k = 2;                                                                             \
        change;                                                                                    \
        ASSERT_FAILS(parcellate_group(context, &mask, &subject, 1, k), SLUICE_ERROR_INPUT, words); \
        free_matrix(&x);                                                                           \
    } while (0)

void wrong_arguments_are_refused(void) {
    sluice_context *context = open_context(devices, NULL);
    ASSERT_FAILS(sluice_parcellate(context, NULL, NULL), SLUICE_ERROR_INPUT, "needs");
    ASSERT_FAILS(parcellate_group(context, &mask, &(sluice_profiles){0}, 0, 2), SLUICE_ERROR_INPUT,
                 "1 to 1000 subjects");
    ASSERT_REFUSED(DENSE, k = 0, "ask for 1 to 128");
    ASSERT_REFUSED(DENSE, k = 129, "ask for 1 to 128");
    ASSERT_REFUSED(DENSE, mask.smoothing = -1, "0 to 1000 sweeps");
    ASSERT_REFUSED(DENSE, subject.columns--, "x must be");
    ASSERT_REFUSED(DENSE, subject.upper = true, "x must be");
    ASSERT_REFUSED(UPPER, x.indptr[3] = 0, "x must be");
    ASSERT_REFUSED(UPPER, x.indptr[x.rows]++, "x must be");
    ASSERT_REFUSED(DENSE, mask.voxels[5][1] = -1, "(0, -1, 1) of row 5");
    ASSERT_REFUSED(DENSE, mask.voxels[1][2] = 0, "(0, 0, 0) of row");
    ASSERT_REFUSED(DENSE, x.values[3 * x.columns] = NAN, "x: row 3 has a value");
    ASSERT_REFUSED(UPPER, x.data[x.indptr[7]] = INFINITY, "x: row 7 has a value");
    ASSERT_REFUSED(UPPER, x.data[0] = 2e12F, "beyond 1e12");
    ASSERT_REFUSED(UPPER, x.indices[x.indptr[7]] = 7, "row 7 must rise within 8 to 127");
    ASSERT_REFUSED(UPPER, x.indices[x.indptr[8] - 1] = INT32_MAX, "row 7 must rise");
    ASSERT_REFUSED(FULL_COUNTS, x.indices[0] = INT32_MIN, "row 0 must rise");
    ASSERT_REFUSED(FULL_COUNTS, x.indices[40] = x.indices[39], "row 0 must rise");
    matrix zeros = new_matrix(mask.rows, mask.rows);
    for (form as = 0; as < FORM_COUNT; as++)
        ASSERT_FAILS(parcellate(context, &mask, &zeros, as, 1), SLUICE_ERROR_INPUT, "only 0 of");
    free_matrix(&zeros);
    sluice_context_destroy(context);
}

void the_least_budgets_work(void) {
    const char *device = strstr(devices, "cuda") ? "cuda:0" : "sim";
    matrix x = small_problem();
    for (form as = 0; as < FORM_COUNT; as++) {
        sluice_context *context = open_context(device, "device-memory", "32K", NULL);
        ASSERT_FAILS(parcellate(context, &mask, &x, as, 2), SLUICE_ERROR_INPUT, "that works is");
        const char *named = strstr(sluice_last_error(), "works is ");
        char budget[32];
        snprintf(budget, sizeof budget, "%lld", named ? strtoll(named + 9, NULL, 10) : 0);
        sluice_context_destroy(context);
        context = open_context(device, "device-memory", budget, NULL);
        ASSERT_OK(parcellate(context, &mask, &x, as, 2));
        CU_ASSERT(mask.labels[63] == 1 && mask.labels[64] == 2 && mask.sizes[0] == 64);
        sluice_context_destroy(context);
    }
    free_matrix(&x);
}

void failed_launches_are_reported(void) {
    matrix x = small_problem();
    for (int after = 0; after < 4; after++) {
        sluice_context *context = open_context("sim", "tile", "16", NULL);
        configure_sims(
            context, (sluice_sim_behaviour){.fault = SLUICE_SIM_FAIL_LAUNCH, .fault_after = after});
        CU_ASSERT_EQUAL(parcellate(context, &mask, &x, UPPER, 2), SLUICE_ERROR_DEVICE);
        ASSERT_OK(parcellate(context, &mask, &x, UPPER, 2));
        sluice_context_destroy(context);
    }
    free_matrix(&x);
}
