#include "rig.h"

enum { ROWS = 2000, FRAMES = 261, REGIONS = 9, EMPTY_REGION = 4 };

static void check_means(dense bold, const int32_t *region_of, dense means, const int64_t *counts) {
    for (int64_t region = 0; region < REGIONS; region++) {
        double sums[FRAMES] = {0}, given[FRAMES];
        int64_t count = 0;
        for (int64_t row = 2; row < ROWS; row++) {
            count += region_of[row] == region;
            for (int64_t t = 0; region_of[row] == region && t < FRAMES; t++)
                sums[t] += creal(dense_get(bold, row, t));
        }
        for (int64_t t = 0; t < FRAMES; t++) {
            sums[t] /= count > 0 ? (double)count : 1;
            given[t] = creal(dense_get(means, region, t));
        }
        CU_ASSERT_EQUAL(counts[region], count);
        CU_ASSERT_EQUAL(largest_error(sums, given, FRAMES), 0);
    }
    CU_ASSERT_EQUAL(counts[EMPTY_REGION], 0);
}

/* The sums are those of a plain loop, bit for bit. */
void means_in_any_form(void) {
    uint64_t seed = 1;
    int32_t region_of[ROWS] = {0, 1};
    for (int64_t row = 2; row < ROWS; row++) {
        int32_t region = (int32_t)random_below(&seed, REGIONS);
        region_of[row] = region == EMPTY_REGION || (row > 500 && row < 1200) ? -1 : region;
    }
    for (int form = 0; form < 6 * SETTING_COUNT; form++) {
        sluice_context *context = open_setting(form / 6);
        bool is_stored = form % 3 == 2;
        dense bold = dense_random(form % 2 ? SLUICE_F64 : SLUICE_F32, ROWS, FRAMES, form % 3 != 1,
                                  is_stored ? 0 : 3, &seed);
        dense_set(bold, 0, FRAMES - 1, NAN);
        dense_set(bold, 1, 5, -INFINITY);
        dense means = dense_random(SLUICE_F64, REGIONS, FRAMES, form % 4 != 1, 2, &seed);
        stored file = {{bold.type, 2, {ROWS, FRAMES}}, bold.data};
        sluice_array *in = is_stored ? stored_array(context, &file) : dense_wrap(context, bold);
        sluice_array *out = dense_wrap(context, means);
        int64_t counts[REGIONS];
        ASSERT_OK(sluice_region_means(context, in, region_of, out, counts));
        check_means(bold, region_of, means, counts);
        CU_ASSERT(dense_gaps_are_intact(means));
        ASSERT_OK(sluice_array_destroy(in));
        ASSERT_OK(sluice_array_destroy(out));
        ASSERT_OK(sluice_context_destroy(context));
        free(bold.data);
        free(means.data);
    }
}
