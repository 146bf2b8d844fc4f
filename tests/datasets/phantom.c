/* What the BOLD phantom says that it plants is there. */
#include "reading.h"

#include <math.h>
#include <sluice/phantom.h>
#include <stdlib.h>
#include <string.h>

enum { VOXELS = 640, FRAMES = 1500 };

/* Row-major, for the caller to free. `map` is -1 for the series. */
static void *generate(const sluice_phantom *phantom, sluice_extent extent, int map) {
    int64_t bytes = sluice_type_size(extent.type);
    for (int d = 0; d < extent.rank; d++)
        bytes *= extent.shape[d];
    void *values = calloc(bytes, 1);
    sluice_array *array = NULL;
    sluice_context *context = shared_context();
    ASSERT_OK(sluice_array_wrap(context, &extent, values, NULL, SLUICE_READ_WRITE, &array));
    ASSERT_OK(map < 0 ? sluice_generate_bold(context, array, phantom)
                      : sluice_generate_bold_map(context, array, phantom, map));
    ASSERT_OK(sluice_array_destroy(array));
    return values;
}

static double *generate_rows(const sluice_phantom *phantom) {
    return generate(phantom, (sluice_extent){SLUICE_F64, 2, {VOXELS, FRAMES}}, -1);
}

/* Over the frames in which `states` has `state`, or all if it is NULL. */
static double correlation(const double *x, const double *y, const int32_t *states, int state) {
    double n = 0, sx = 0, sy = 0, xx = 0, yy = 0, xy = 0;
    for (int t = 0; t < FRAMES; t++) {
        if (states && states[t] != state)
            continue;
        double a = x[t] - x[0], b = y[t] - y[0];
        n++, sx += a, sy += b, xx += a * a, yy += b * b, xy += a * b;
    }
    return (xy - sx * sy / n) / sqrt((xx - sx * sx / n) * (yy - sy * sy / n));
}

static void voxels_follow_their_network_and_region(void) {
    /* Between networks, within one, and within a region. */
    static const double ranges[][2] = {{-0.12, 0.12}, {0.3, 0.66}, {0.44, 0.84}};
    sluice_phantom phantom = sluice_phantom_defaults();
    phantom.states = 1;
    double *bold = generate_rows(&phantom);
    for (int64_t a = 0; a < VOXELS; a += 13) {
        CU_ASSERT(fabs(bold[a * FRAMES] - 10000) < 1600);
        for (int64_t b = a + 1; b < VOXELS; b += 7) {
            double r = correlation(bold + a * FRAMES, bold + b * FRAMES, NULL, 0);
            const double *range = ranges[(a / 80 == b / 80) + (a / 20 == b / 20)];
            CU_ASSERT(r > range[0] && r < range[1]);
        }
    }
    free(bold);
}

static void assert_states(const sluice_phantom *phantom, const sluice_phantom_truth *truth) {
    int64_t switches = 0, start = 0;
    for (int64_t t = 1; t < FRAMES; t++) {
        if (truth->states[t] == truth->states[t - 1])
            continue;
        CU_ASSERT(switches < truth->switch_count && truth->switches[switches] == t);
        CU_ASSERT(4 * (t - start) >= 3 * phantom->dwell && 4 * (t - start) <= 5 * phantom->dwell);
        switches++;
        start = t;
    }
    CU_ASSERT(switches == truth->switch_count && switches >= 11);
}

static void states_couple_the_same_networks_for_every_seed(void) {
    enum { NETWORKS = 5, STATES = 3, EACH = VOXELS / NETWORKS };
    sluice_phantom_truth truths[2];
    for (int seed = 0; seed < 2; seed++) {
        const sluice_phantom phantom = {seed, 20, NETWORKS, STATES, .dwell = 100, .noise = 0.5};
        ASSERT_OK(sluice_phantom_truth_create(&phantom, FRAMES, &truths[seed]));
        assert_states(&phantom, &truths[seed]);
        double *bold = generate_rows(&phantom), sums[NETWORKS][FRAMES] = {0};
        for (int i = 0; i < VOXELS * FRAMES; i++)
            sums[i / FRAMES / EACH][i % FRAMES] += bold[i];
        int visits[NETWORKS][NETWORKS] = {0}, couplings = 0;
        for (int i = 0; i < STATES * NETWORKS * NETWORKS; i++) {
            int a = i / NETWORKS % NETWORKS, b = i % NETWORKS;
            double r = correlation(sums[a], sums[b], truths[seed].states, i / NETWORKS / NETWORKS);
            CU_ASSERT_DOUBLE_EQUAL(r, truths[0].coupling[i], 0.17);
            bool coupled = a != b && truths[seed].coupling[i] > 0;
            couplings += coupled;
            CU_ASSERT((visits[a][b] += coupled) <= 1);
        }
        CU_ASSERT_EQUAL(couplings, STATES * 4);
        CU_ASSERT(correlation(sums[1], truths[seed].signals + FRAMES, NULL, 0) > 0.94);
        free(bold);
    }
    CU_ASSERT(memcmp(truths[0].states, truths[1].states, FRAMES * sizeof(int32_t)) != 0);
    sluice_phantom_truth_free(&truths[0]);
    sluice_phantom_truth_free(&truths[1]);
}

static double dot(const double *x, const double *y) {
    double sum = 0;
    for (int t = 0; t < FRAMES; t++)
        sum += x[t] * y[t];
    return sum;
}

/* Gram and Schmidt: what the last row has that the others lack. */
static double residual_deviation(double (*rows)[FRAMES], int count) {
    for (int i = 0; i < count; i++)
        for (int j = i + 1; j < count; j++) {
            double share = dot(rows[i], rows[j]) / dot(rows[i], rows[i]);
            for (int t = 0; t < FRAMES; t++)
                rows[j][t] -= share * rows[i][t];
        }
    return sqrt(dot(rows[count - 1], rows[count - 1]) / FRAMES);
}

static void drift_and_motion_are_what_a_regression_removes(void) {
    enum { ADDED = 3 + SLUICE_PHANTOM_MOTIONS };
    sluice_phantom phantom = sluice_phantom_defaults();
    double *clean = generate_rows(&phantom), rows[ADDED + 1][FRAMES];
    phantom.drift = phantom.motion = 1;
    double *dirty = generate_rows(&phantom);
    sluice_phantom_truth truth;
    ASSERT_OK(sluice_phantom_truth_create(&phantom, FRAMES, &truth));
    int jerks = 0;
    for (int t = 0; t < FRAMES; t++) {
        for (int i = 0; i < ADDED; i++)
            rows[i][t] = i < 3 ? pow(t, i) : truth.motion[(i - 3) * FRAMES + t];
        rows[ADDED][t] = dirty[t] - clean[t];
        jerks += truth.motion[SLUICE_PHANTOM_MOTIONS * FRAMES + t] > 0.5;
    }
    CU_ASSERT(dot(rows[ADDED], rows[ADDED]) / FRAMES > 50 * 50);
    CU_ASSERT(residual_deviation(rows, ADDED + 1) < 0.01);
    CU_ASSERT(jerks > FRAMES / 100 && jerks < FRAMES / 25);
    sluice_phantom_truth_free(&truth);
    free(clean);
    free(dirty);
}

enum { NI = 30, NJ = 37, NK = 28, CELLS = NI * NJ * NK };

/* Clears the voxels of one label that are joined to `start` by faces, edges or corners, and counts
 * them. */
static int clear_part(int32_t *labels, int start) {
    static int queue[CELLS];
    int count = 0;
    int32_t label = labels[start];
    labels[queue[count++] = start] = 0;
    for (int next = 0; next < count; next++)
        for (int i = 0; i < 27; i++) {
            int cell = queue[next] + ((i / 9 - 1) * NJ + i / 3 % 3 - 1) * NK + i % 3 - 1;
            if (cell >= 0 && cell < CELLS && labels[cell] == label)
                labels[queue[count++] = cell] = 0;
        }
    return count;
}

static void regions_are_contiguous_and_fill_the_mask(void) {
    const sluice_phantom phantom = {.regions = 23, .networks = 5, .states = 1, .dwell = 1};
    sluice_extent space = {SLUICE_I32, 3, {NI, NJ, NK}};
    int32_t *atlas = generate(&phantom, space, SLUICE_PHANTOM_ATLAS);
    int32_t *networks = generate(&phantom, space, SLUICE_PHANTOM_NETWORKS);
    space.type = SLUICE_U8;
    uint8_t *mask = generate(&phantom, space, SLUICE_PHANTOM_MASK);
    float *bold = generate(&phantom, (sluice_extent){SLUICE_F32, 4, {NI, NJ, NK, 1}}, -1);
    sluice_phantom_truth truth;
    ASSERT_OK(sluice_phantom_truth_create(&phantom, 1, &truth));
    int inside = 0, wrong = 0, regions = 0, strays = 0;
    for (int i = 0; i < CELLS; i++) {
        inside += mask[i];
        wrong += mask[i] != (atlas[i] > 0) || mask[i] != (bold[i] != 0) ||
                 networks[i] != (atlas[i] ? truth.region_networks[atlas[i] - 1] : 0);
    }
    for (int i = 0; i < CELLS; i++) {
        int size = atlas[i] ? clear_part(atlas, i) : 0;
        bool is_region = fabs(size * 23.0 / inside - 1) < 0.3;
        regions += is_region;
        strays += is_region ? 0 : size;
    }
    CU_ASSERT(wrong == 0 && inside > CELLS / 3 && inside < CELLS / 2);
    CU_ASSERT_EQUAL(regions, 23);
    CU_ASSERT_EQUAL(strays, 0);
    sluice_phantom_truth_free(&truth);
    free(atlas);
    free(networks);
    free(mask);
    free(bold);
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(voxels_follow_their_network_and_region),
        TEST_CASE(states_couple_the_same_networks_for_every_seed),
        TEST_CASE(drift_and_motion_are_what_a_regression_removes),
        TEST_CASE(regions_are_contiguous_and_fill_the_mask),
    };
    return RUN_TESTS(cases);
}
