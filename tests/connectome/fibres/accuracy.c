#include "voxels.h"

#include <stdio.h>

static void check_tensors(const scan *made) {
    for (int voxel = 0; voxel < VOXELS; voxel++) {
        const sluice_voxel_fit *fit = &made->fits[voxel];
        CU_ASSERT_DOUBLE_EQUAL(fit->fa, 1.4 / sqrt(1.7 * 1.7 + 2 * 0.3 * 0.3), 1e-4);
        CU_ASSERT_DOUBLE_EQUAL(fit->md, 2.3e-3 / 3, 1e-7);
        CU_ASSERT_DOUBLE_EQUAL(fit->ad, 1.7e-3, 1e-7);
        CU_ASSERT_DOUBLE_EQUAL(fit->rd, 0.3e-3, 1e-7);
        CU_ASSERT_DOUBLE_EQUAL(fit->s0, 1000, 0.1);
        CU_ASSERT(degrees_between(fit->principal, made->truth[voxel][0]) < 0.1);
    }
}

void a_tensor_is_recovered(void) {
    const int counts[] = {6, 31, 32, 64, 300};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        scan *made = scan_of(counts[i], 1000, 1);
        fill_scan(made, (tissue){1, 0, 1, 0});
        fit_scan(made);
        check_tensors(made);
        CU_ASSERT_EQUAL(made->summary.with_fibres[0], VOXELS);
    }
}

void high_shells_stay_out_of_the_tensor(void) {
    scan *made = scan_of(90, 1000, 3);
    fill_scan(made, (tissue){1, 0, 1, 0});
    for (int voxel = 0; voxel < VOXELS; voxel++)
        for (int64_t v = 0; v < made->volumes; v++)
            made->signal[voxel][v] += made->b_values[v] > 1000 ? 50 : 0;
    fit_scan(made);
    check_tensors(made);
    CU_ASSERT_EQUAL(made->summary.tensor_volumes, 31);
    CU_ASSERT_EQUAL(made->summary.tensor_b, 1000);

    made = scan_of(24, 1000, 3); /* the first shell is too small alone */
    ASSERT_OK(sluice_plan_fibres(&made->model, made->volumes, &made->summary));
    CU_ASSERT_EQUAL(made->summary.tensor_b, 2000);
}

typedef struct {
    double resolved; /* the share of voxels with the right fibres, each within 10 degrees */
    double scatter;  /* of those with the right number: the mean squared sine over the dispersion */
} score;

static score score_of(const scan *made, int fibres) {
    double resolved = 0, sines = 0, dispersions = 0;
    for (int voxel = 0; voxel < VOXELS; voxel++) {
        const sluice_voxel_fit *fit = &made->fits[voxel];
        if (fibres_of(fit) != fibres)
            continue;
        double worst = 0;
        for (int k = 0; k < fibres; k++) {
            double nearest = 90;
            for (int found = 0; found < fibres; found++)
                nearest =
                    fmin(nearest, degrees_between(fit->directions[found], made->truth[voxel][k]));
            worst = fmax(worst, nearest);
            sines += pow(sin(nearest * M_PI / 180), 2);
            dispersions += fit->dispersions[k];
        }
        resolved += worst < 10;
    }
    return (score){resolved / VOXELS, sines / dispersions};
}

void crossings_are_resolved(void) {
    const struct {
        int directions, first_b, shells;
        tissue kind;
        double least_resolved;
    } cases[] = {{64, 1000, 1, {1, 0, 0.85, 20}, 0.97},   {64, 3000, 1, {1, 0, 0.85, 20}, 0.96},
                 {64, 1000, 1, {2, 60, 0.85, 20}, 0.73},  {64, 1000, 1, {2, 90, 0.85, 20}, 0.85},
                 {64, 2000, 1, {2, 60, 0.85, 20}, 0.92},  {64, 3000, 1, {2, 75, 0.85, 20}, 0.92},
                 {64, 3000, 1, {3, 90, 0.85, 30}, 0.88},  {25, 2000, 1, {2, 90, 0.85, 20}, 0.75},
                 {300, 1000, 3, {3, 60, 0.85, 20}, 0.87}, {100, 40, 100, {2, 60, 0.85, 20}, 0.88}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        scan *made = scan_of(cases[i].directions, cases[i].first_b, cases[i].shells);
        fill_scan(made, cases[i].kind);
        fit_scan(made);
        score got = score_of(made, cases[i].kind.fibres);
        printf("\n    case %zu: %.0f%% resolved, scatter %.2f of the dispersion", i,
               100 * got.resolved, got.scatter);
        CU_ASSERT(got.resolved >= cases[i].least_resolved);
        CU_ASSERT(got.scatter > 0.5 && got.scatter < 2);
    }
}

void few_fibres_are_false(void) {
    for (int b = 1000; b <= 3000; b += 1000) {
        scan *made = scan_of(64, b, 1);
        fill_scan(made, (tissue){0, 0, 0, 20});
        fit_scan(made);
        CU_ASSERT(made->summary.with_fibres[0] > 0.97 * VOXELS);
        double dispersion = 0, fraction = 0;
        for (int voxel = 0; voxel < VOXELS; voxel++) {
            dispersion += made->fits[voxel].dispersions[0] / VOXELS;
            fraction += made->fits[voxel].fractions[0] / VOXELS;
        }
        CU_ASSERT(dispersion > 0.6 && fraction < 0.03);
    }
}

void few_directions_give_fewer_fibres(void) {
    const int directions[] = {19, 29, 30, 64}, asked[] = {0, 0, 0, 2}, expected[] = {1, 2, 3, 2};
    for (int i = 0; i < 4; i++) {
        scan *made = scan_of(directions[i], 2000, 1);
        made->model.most_fibres = asked[i];
        fill_scan(made, (tissue){3, 70, 0.9, 0});
        fit_scan(made);
        CU_ASSERT_EQUAL(made->summary.most_fibres, expected[i]);
        for (int k = expected[i]; k < SLUICE_MAX_FIBRES; k++)
            CU_ASSERT_EQUAL(made->summary.with_fibres[k], 0);
    }
    scan *made = scan_of(12, 1000, 1); /* a repeat, or an opposite, is no new direction */
    for (int64_t v = made->volumes; v <= 60; v = ++made->volumes) {
        made->b_values[v] = 1010;
        for (int d = 0; d < 3; d++)
            made->directions[v][d] = -made->directions[v - 12][d];
    }
    ASSERT_OK(sluice_plan_fibres(&made->model, made->volumes, &made->summary));
    CU_ASSERT_EQUAL(made->summary.directions, 12);
}
