/* The phantom holds what it says it does. */
#include "reading.h"

#include <math.h>
#include <sluice/diffusion.h>
#include <stdlib.h>
#include <string.h>

enum { SLOTS = SLUICE_FIBRE_SLOTS, DIRECTIONS = 12, VOLUMES = 1 + DIRECTIONS, SIGNAL = -1 };
enum { NI = 48, NJ = 32, NK = 14, VOXELS = NI * NJ * NK };

static sluice_gradients gradients;
static float signals[VOXELS][VOLUMES], directions[VOXELS][SLOTS][3], fractions[VOXELS][SLOTS];
static int32_t bundles[VOXELS][SLOTS], atlas[VOXELS];
static uint8_t mask[VOXELS];

static sluice_dwi_phantom small_phantom(void) {
    sluice_dwi_phantom phantom = sluice_dwi_phantom_defaults();
    memcpy(phantom.shape, (int64_t[]){NI, NJ, NK}, sizeof phantom.shape);
    return phantom;
}

static void fill(const sluice_dwi_phantom *phantom, int map, void *values) {
    const sluice_extent extent = map == SIGNAL
                                     ? (sluice_extent){SLUICE_F32, 4, {NI, NJ, NK, VOLUMES}}
                                     : sluice_dwi_map_extent(phantom, map);
    sluice_array *array = NULL;
    ASSERT_OK(
        sluice_array_wrap(shared_context(), &extent, values, NULL, SLUICE_READ_WRITE, &array));
    ASSERT_OK(map == SIGNAL ? sluice_generate_dwi(shared_context(), array, phantom, &gradients)
                            : sluice_generate_dwi_map(shared_context(), array, phantom, map));
    ASSERT_OK(sluice_array_destroy(array));
}

static void fill_all(const sluice_dwi_phantom *phantom) {
    void *parts[] = {signals, mask, atlas, directions, fractions, bundles};
    for (int map = SIGNAL; map <= SLUICE_DWI_BUNDLES; map++)
        fill(phantom, map, parts[map - SIGNAL]);
}

static int number_of(const sluice_dwi_phantom *phantom, const char *name) {
    sluice_dwi_truth truth;
    ASSERT_OK(sluice_dwi_phantom_describe(phantom, &truth));
    for (int b = 0; b < truth.bundle_count; b++)
        if (strcmp(truth.names[b], name) == 0)
            return b + 1;
    CU_FAIL("there is no such bundle");
    return 0;
}

static double cosine_of(const float *a, const double *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void the_signal_is_that_of_the_truth(void) {
    sluice_dwi_phantom phantom = small_phantom();
    phantom.snr = 0;
    fill_all(&phantom);
    double worst = 0;
    int partial = 0;
    for (int64_t i = 0; i < (int64_t)VOXELS * VOLUMES; i++) {
        int64_t v = i / VOLUMES, t = i % VOLUMES;
        double b = gradients.b_values[t] / 1000, expected = exp(-0.9 * b);
        for (int f = 0; f < SLOTS; f++) {
            double square = pow(cosine_of(directions[v][f], gradients.directions + 3 * t), 2);
            expected += fractions[v][f] * (0.6 * exp(-b * (0.1 + 1.7 * square)) +
                                           0.4 * exp(-b * (0.6 + 1.2 * square)) - exp(-0.9 * b));
        }
        worst = fmax(worst, fabs(signals[v][t] - 1000 * expected));
        partial += t == 0 && fractions[v][0] > 0.05 && fractions[v][0] < 0.2;
    }
    CU_ASSERT(worst < 0.01);
    CU_ASSERT(partial > 100);
}

static void bundles_cross_at_their_angles(void) {
    static const struct {
        const char *first;
        double angle;
    } crossings[] = {{"crossing_45_a", 45}, {"crossing_60_a", 60}, {"three_way_z", 90}};
    sluice_dwi_phantom phantom = small_phantom();
    phantom.angles[1] = 45;
    fill_all(&phantom);
    for (size_t i = 0; i < COUNT(crossings); i++) {
        int bundle = number_of(&phantom, crossings[i].first), met = 0;
        for (int v = 0; v < VOXELS; v++) {
            if (!bundles[v][1] || (bundles[v][0] != bundle && bundles[v][1] != bundle))
                continue;
            const float *other = directions[v][1];
            double cosine = cosine_of(directions[v][0], (double[]){other[0], other[1], other[2]});
            CU_ASSERT_DOUBLE_EQUAL(acos(fabs(cosine)) * 180 / M_PI, crossings[i].angle, 0.01);
            met += i < 2 || bundles[v][2];
        }
        CU_ASSERT(met > 30);
    }
}

/* The label at which a line along one bundle's true directions leaves the mask. */
static int follow(int start, int bundle, double sense) {
    const int index[] = {start / NK / NJ, start / NK % NJ, start % NK};
    double at[3] = {index[0], index[1], index[2]};
    int label = 0;
    for (int step = 0; step < 1000; step++) {
        int64_t i = lround(at[0]), j = lround(at[1]), k = lround(at[2]), v = (i * NJ + j) * NK + k;
        if (i < 0 || i >= NI || j < 0 || j >= NJ || k < 0 || k >= NK || !mask[v])
            break;
        label = atlas[v];
        for (int f = 0; f < SLOTS; f++)
            for (int d = 0; bundles[v][f] == bundle && d < 3; d++)
                at[d] += 0.2 * sense * directions[v][f][d];
    }
    return label;
}

static void each_bundle_joins_its_two_labels(void) {
    for (int layout = SLUICE_DWI_EXHIBITS; layout <= SLUICE_DWI_BRAIN; layout++) {
        sluice_dwi_phantom phantom = small_phantom();
        phantom.layout = layout;
        sluice_dwi_truth truth;
        ASSERT_OK(sluice_dwi_phantom_describe(&phantom, &truth));
        fill_all(&phantom);
        for (int bundle = 1; bundle <= truth.bundle_count; bundle++) {
            int started = 0, joined = 0;
            for (int v = 0; v < VOXELS; v++) {
                started += atlas[v] == 2 * bundle - 1;
                joined += atlas[v] == 2 * bundle - 1 && follow(v, bundle, 1) == 2 * bundle;
            }
            CU_ASSERT(started >= 10 && joined > started / (layout == SLUICE_DWI_BRAIN ? 8 : 2));
        }
    }
}

/* Of a Rician value, the mean square is that of the signal plus twice the variance. */
static void the_noise_is_rician(void) {
    sluice_dwi_phantom phantom = small_phantom();
    phantom.snr = 5;
    fill_all(&phantom);
    double count = 0, squares = 0, deviations = 0, lagged = 0;
    for (int v = 0; v < VOXELS; v++) {
        if (fractions[v][0] > 0)
            continue;
        double mean_square = pow(1000 * exp(-0.9 * 2), 2) + 2 * 200 * 200;
        count++;
        squares += pow(signals[v][2], 2) / mean_square;
        lagged +=
            (pow(signals[v][2], 2) / mean_square - 1) * (pow(signals[v][3], 2) / mean_square - 1);
        deviations += pow(signals[v][0] - 1000, 2);
    }
    CU_ASSERT_DOUBLE_EQUAL(squares / count, 1, 0.025);
    CU_ASSERT_DOUBLE_EQUAL(lagged / count, 0, 0.025);
    CU_ASSERT_DOUBLE_EQUAL(sqrt(deviations / count), 200, 5);
}

typedef struct {
    double total, largest;
    int64_t checksum;
} measure;

static measure measure_bundle(const sluice_dwi_phantom *phantom, const char *name) {
    fill_all(phantom);
    measure found = {0};
    for (int v = 0, bundle = number_of(phantom, name); v < VOXELS; v++) {
        double fraction = bundles[v][0] == bundle ? fractions[v][0] : 0;
        found.total += fraction;
        found.largest = fmax(found.largest, fraction);
        found.checksum += (int64_t)v * (atlas[v] + 100 * mask[v]);
    }
    return found;
}

static void one_bundle_changes_and_the_atlas_stays(void) {
    sluice_dwi_phantom phantom = small_phantom();
    const measure curved = measure_bundle(&phantom, "curved");
    const measure straight = measure_bundle(&phantom, "straight");
    phantom.weakened = "curved";
    CU_ASSERT_DOUBLE_EQUAL(measure_bundle(&phantom, "curved").total / curved.total, 0.4, 1e-4);
    CU_ASSERT_EQUAL(measure_bundle(&phantom, "straight").total, straight.total);
    phantom.thinned = "straight";
    const measure thin = measure_bundle(&phantom, "straight");
    CU_ASSERT_DOUBLE_EQUAL(thin.total / straight.total, 0.6 * 0.6, 0.03);
    CU_ASSERT(thin.largest == straight.largest && thin.checksum == straight.checksum);
    phantom = small_phantom();
    phantom.seed = 1;
    const measure other = measure_bundle(&phantom, "curved");
    CU_ASSERT(other.total != curved.total && other.checksum == curved.checksum);
    CU_ASSERT_DOUBLE_EQUAL(other.total / curved.total, 1, 0.3);
}

static void the_brain_is_large_enough_for_timing(void) {
    enum { ALL = 128 * 128 * 52 };
    static uint8_t inside[ALL];
    fill(&(sluice_dwi_phantom){.layout = SLUICE_DWI_BRAIN, .shape = {128, 128, 52}},
         SLUICE_DWI_MASK, inside);
    int count = 0;
    for (int v = 0; v < ALL; v++)
        count += inside[v];
    CU_ASSERT(count >= 150000);
}

int main(void) {
    static const test_case cases[] = {TEST_CASE(the_signal_is_that_of_the_truth),
                                      TEST_CASE(bundles_cross_at_their_angles),
                                      TEST_CASE(each_bundle_joins_its_two_labels),
                                      TEST_CASE(the_noise_is_rician),
                                      TEST_CASE(one_bundle_changes_and_the_atlas_stays),
                                      TEST_CASE(the_brain_is_large_enough_for_timing)};
    if (sluice_gradients_create((double[]){2000}, 1, DIRECTIONS, &gradients) != SLUICE_OK)
        return 1;
    int status = RUN_TESTS(cases);
    sluice_gradients_free(&gradients);
    return status;
}
