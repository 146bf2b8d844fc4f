#include "voxels.h"

#include <float.h>

void flawed_voxels_are_counted(void) {
    const float flaws[] = {0, -5, NAN, INFINITY};
    scan *made = scan_of(64, 1000, 1);
    fill_scan(made, (tissue){1, 0, 1, 0});
    for (int i = 0; i < 4; i++) {
        made->signal[i][7] = made->signal[4 + i][0] = flaws[i];
        for (int64_t v = 4; v < made->volumes; v++)
            made->signal[8 + i][v] = flaws[i];
    }
    fit_scan(made);
    for (int i = 0; i < 4; i++) {
        CU_ASSERT_EQUAL(made->fits[i].outcome, SLUICE_VOXEL_MENDED);
        CU_ASSERT_DOUBLE_EQUAL(made->fits[i].ad, 1.7e-3, isfinite(flaws[i]) ? 4e-4 : 1e-7);
        CU_ASSERT(degrees_between(made->fits[i].directions[0], made->truth[i][0]) < 5);
    }
    CU_ASSERT_EQUAL(made->summary.outcomes[SLUICE_VOXEL_UNUSABLE], 8);
    CU_ASSERT_EQUAL(made->summary.outcomes[SLUICE_VOXEL_FITTED], VOXELS - 12);
}

void any_values_give_finite_fits(void) {
    const float odd[] = {0, -1, NAN, 1, 1000, FLT_MAX, FLT_MIN, 1e-42f, 1e20f};
    uint64_t seed = 2;
    for (int round = 0; round < 6; round++) {
        scan *made = scan_of(round < 2 ? 7 : 40, 1000, 1 + round % 2 * 4);
        fill_scan(made, (tissue){2, 90, 0.8, round % 3 * 2});
        for (int voxel = 0; voxel < VOXELS; voxel++) {
            float value = odd[random_below(&seed, sizeof odd / sizeof *odd)];
            int64_t rarity = 1 + random_below(&seed, made->volumes);
            for (int64_t v = 0; v < made->volumes; v++)
                if (random_below(&seed, rarity) == 0)
                    made->signal[voxel][v] = value;
        }
        fit_scan(made);
        CU_ASSERT(made->summary.with_fibres[0] > VOXELS / 4);
    }
}

void noise_is_skipped_on_request(void) {
    scan *made = scan_of(64, 1000, 1);
    fill_scan(made, (tissue){0, 0, 1, 20}); /* with no signal at all */
    fit_scan(made);
    CU_ASSERT(made->summary.outcomes[SLUICE_VOXEL_FITTED] > 0.98 * VOXELS);
    made->model.skips_noise = true;
    fit_scan(made);
    CU_ASSERT(made->summary.outcomes[SLUICE_VOXEL_NOISE] > 0.97 * VOXELS);
    fill_scan(made, (tissue){2, 90, 0.85, 10});
    fit_scan(made);
    CU_ASSERT_EQUAL(made->summary.outcomes[SLUICE_VOXEL_FITTED], VOXELS);
}

void forms_and_budgets_change_no_bit(void) {
    enum { VOLUMES = 65 };
    static double by_volume[VOLUMES][VOXELS];
    static float by_column[SLUICE_FIT_COLUMNS][VOXELS];
    static const char *const settings[][2] = {
        {"tile", "7"}, {"device-memory", "64K"}, {"threads", "1"}};
    scan *made = scan_of(VOLUMES - 1, 2000, 1);
    fill_scan(made, (tissue){2, 60, 0.85, 20});
    fit_scan(made);
    for (int i = 0; i < VOLUMES * VOXELS; i++)
        by_volume[i / VOXELS][i % VOXELS] = made->signal[i % VOXELS][i / VOXELS];
    for (int i = 0; i < 3; i++) {
        if (i == 1 && strstr(devices, "cuda")) /* a real card needs more for itself */
            continue;
        sluice_context *context = open_context(devices, settings[i][0], settings[i][1], NULL);
        const int64_t strides[] = {1, VOXELS};
        sluice_array *in = NULL, *out = NULL;
        sluice_fibre_summary summary;
        memset(by_column, 0xff, sizeof by_column);
        ASSERT_OK(sluice_array_wrap(context, &(sluice_extent){SLUICE_F64, 2, {VOXELS, VOLUMES}},
                                    by_volume, strides, SLUICE_READ, &in));
        ASSERT_OK(sluice_array_wrap(context,
                                    &(sluice_extent){SLUICE_F32, 2, {VOXELS, SLUICE_FIT_COLUMNS}},
                                    by_column, strides, SLUICE_READ_WRITE, &out));
        ASSERT_OK(sluice_fit_fibres(context, in, &made->model, out, &summary));
        int64_t differences = 0;
        for (int voxel = 0; voxel < VOXELS; voxel++)
            for (int64_t column = 0; column < SLUICE_FIT_COLUMNS; column++)
                differences += by_column[column][voxel] != ((float *)&made->fits[voxel])[column];
        CU_ASSERT_EQUAL(differences, 0);
        CU_ASSERT_EQUAL(summary.with_fibres[1], made->summary.with_fibres[1]);
        ASSERT_FAILS(sluice_fit_fibres(context, in, &made->model, in, NULL), SLUICE_ERROR_INPUT,
                     "writable f32 array of 400 x 24");
        ASSERT_OK(sluice_array_destroy(in));
        ASSERT_OK(sluice_array_destroy(out));
        ASSERT_OK(sluice_context_destroy(context));
    }
}

static void expect_refusal(scan *made, int64_t volumes, const char *words) {
    ASSERT_FAILS(sluice_plan_fibres(&made->model, volumes, &made->summary), SLUICE_ERROR_INPUT,
                 words);
}

void wrong_models_are_refused(void) {
    expect_refusal(scan_of(5, 1000, 1), 6, "the 5 gradient directions");
    scan *made = scan_of(30, 1000, 1);
    expect_refusal(made, SLUICE_MAX_DIFFUSION_VOLUMES + 1, "1025 volumes");
    for (int v = 1; v <= 30; v++)
        memcpy(made->directions[v], (double[]){cos(v) * 0.6, cos(v) * 0.8, sin(v)},
               sizeof made->directions[v]);
    expect_refusal(made, 31, "one plane");
    made->directions[9][2] = NAN;
    expect_refusal(made, 31, "direction of volume 9");
    made->b_values[4] = -1;
    expect_refusal(made, 31, "b = -1");
    made->model.most_fibres = 4;
    expect_refusal(made, 31, "not 4");
    made = scan_of(30, 1000, 1);
    made->model =
        (sluice_fibre_model){.b_values = made->b_values + 1, .directions = made->directions[1]};
    expect_refusal(made, 30, "no volume has b = 0");
}
