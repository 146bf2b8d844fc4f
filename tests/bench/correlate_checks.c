/* The correlation benchmark's own rows in f64, and that its checks catch wrong results. */
#include "correlate/verify.h"
#include "harness.h"
#include "pearson.h"

enum { VOXELS = 300, FRAMES = 160, K = 7 };

#define WRONG SLUICE_ERROR_DEVICE

static const double cut = 0.1;
static bold_data bold = {.voxels = VOXELS, .frames = FRAMES};
static row_sample sample;
static double r[VOXELS][VOXELS], error;
static int64_t indptr[VOXELS + 1];
static int32_t indices[VOXELS * VOXELS];
static float data[VOXELS * VOXELS];
static sluice_sparse_entries entries = {SLUICE_F32, indices, {data}, 0, 0};
static const csr_matrix matrix = {indptr, &entries, NULL};

static float *series_of(int64_t voxel) {
    return bold.values + voxel * FRAMES;
}

static void resample(preparation prepared) {
    sample_destroy(&sample);
    ASSERT_OK(sample_create(&bold, prepared, &sample));
}

static void start(void) {
    bold_destroy(&bold);
    ASSERT_OK(bold_create(&bold));
    resample(AS_GIVEN);
    for (int i = 0; i < VOXELS; i++)
        for (int j = 0; j < VOXELS; j++)
            r[i][j] = i == j ? NAN : pearson(&bold, i, j);
    error = 0;
}

static int rank_in_row(int row, int column) {
    int larger = 0;
    for (int j = 0; j < VOXELS; j++)
        larger += r[row][j] > r[row][column];
    return larger;
}

/* The upper triangle above the cut, or each row's K largest. */
static void select_edges(bool is_upper) {
    entries.count = 0;
    for (int i = 0; i < VOXELS; i++) {
        for (int j = is_upper ? i : 0; j < VOXELS; j++)
            if (j != i && (is_upper ? r[i][j] > cut : rank_in_row(i, j) < K)) {
                indices[entries.count] = j;
                data[entries.count++] = (float)r[i][j];
            }
        indptr[i + 1] = entries.count;
    }
}

static sluice_status check_upper(double at) {
    return verify_upper(&sample, &matrix, at, &error);
}

static void a_right_triangle_passes_and_its_error_is_reported(void) {
    start();
    select_edges(true);
    ASSERT_OK(check_upper(cut));
    CU_ASSERT(error > 0 && error < 1e-7);
    ASSERT_OK(check_upper(cut + 0.9 * R_TOLERANCE));
    data[0] += 5e-6F;
    ASSERT_OK(check_upper(cut));
    CU_ASSERT_DOUBLE_EQUAL(error, 5e-6, 1e-7);
}

static void a_wrong_triangle_fails(void) {
    start();
    select_edges(true);
    ASSERT_FAILS(check_upper(cut - 0.01), WRONG, "missing and 0 extra");
    ASSERT_FAILS(check_upper(cut + 0.01), WRONG, " 0 edges missing");
    data[0] += 2e-5F;
    ASSERT_FAILS(check_upper(cut), WRONG, "an r is off by 2.0e-05");
    data[0] = NAN;
    ASSERT_FAILS(check_upper(cut), WRONG, "an r is off");
    indices[indptr[5] + 1] = indices[indptr[5]];
    ASSERT_FAILS(check_upper(cut), WRONG, "indices of row 5");
    indices[indptr[1] - 1] = VOXELS;
    ASSERT_FAILS(check_upper(cut), WRONG, "indices of row 0");
    entries.count--;
    ASSERT_FAILS(check_upper(cut), WRONG, "indptr");
}

static void an_edge_is_missed_from_either_of_its_ends(void) {
    start();
    int row = 0;
    while (sample.place_of[row] != NOT_SAMPLED || !(r[row][VOXELS - 1] > cut))
        row++;
    r[row][VOXELS - 1] = 0;
    select_edges(true);
    ASSERT_FAILS(check_upper(cut), WRONG, "voxel 299 has 1 edges missing");
}

static void top_k_must_be_the_largest(void) {
    start();
    select_edges(false);
    ASSERT_OK(verify_top_k(&sample, &matrix, K, &error));
    ASSERT_FAILS(verify_top_k(&sample, &matrix, K + 1, &error), WRONG, "does not have 8");
    r[0][indices[0]] = -1;
    select_edges(false);
    ASSERT_FAILS(verify_top_k(&sample, &matrix, K, &error), WRONG, "1 extra");
}

static void degrees_and_strengths_are_checked(void) {
    start();
    int64_t degree[VOXELS] = {0};
    double strength[VOXELS] = {0};
    const sluice_edges maps = {.degree = degree, .strength = strength};
    for (int i = 0; i < VOXELS; i++)
        for (int j = 0; j < VOXELS; j++)
            if (r[i][j] > cut)
                degree[i]++, strength[i] += r[i][j];
    ASSERT_OK(verify_degree(&sample, &maps, cut, &error));
    strength[0] += 0.01;
    ASSERT_FAILS(verify_degree(&sample, &maps, cut, &error), WRONG, "a strength");
    degree[0]++;
    ASSERT_FAILS(verify_degree(&sample, &maps, cut, &error), WRONG, "voxel 0 has a degree");
}

static void only_the_leading_eigenvector_is_a_centrality(void) {
    start();
    double vector[VOXELS];
    for (int i = 0; i < VOXELS; i++)
        vector[i] = 1 / sqrt(VOXELS);
    ASSERT_FAILS(verify_centrality(&sample, vector, &error), WRONG, "a centrality");
    for (int step = 0; step < 10; step++) {
        double next[VOXELS] = {0}, squares = 0;
        for (int i = 0; i < VOXELS; i++) {
            for (int j = 0; j < VOXELS; j++)
                next[i] += (i == j ? 1 : (1 + r[i][j]) / 2) * vector[j];
            squares += next[i] * next[i];
        }
        for (int i = 0; i < VOXELS; i++)
            vector[i] = next[i] / sqrt(squares);
    }
    ASSERT_OK(verify_centrality(&sample, vector, &error));
    for (int i = 0; i < VOXELS; i++)
        vector[i] *= -1;
    ASSERT_FAILS(verify_centrality(&sample, vector, &error), WRONG, "a centrality");
}

static void ranks_and_cleaning_remove_what_they_should(void) {
    start();
    for (int t = 0; t < FRAMES; t++) {
        double first = series_of(0)[t], angle = 2 * M_PI * t / FRAMES;
        series_of(1)[t] = (float)exp(first);
        series_of(2)[t] = (float)(first + 0.1 * t + sin(3 * angle) + cos(33 * angle) +
                                  bold.cleaning.confounds[t * bold.cleaning.confound_count + 35]);
        series_of(3)[t] = (float)(first + sin(4 * angle));
    }
    resample(AS_RANKS);
    CU_ASSERT_DOUBLE_EQUAL(sample.r[1], 1, 1e-12);
    resample(AS_CLEANED);
    CU_ASSERT_DOUBLE_EQUAL(sample.r[2], 1, 1e-9);
    CU_ASSERT(sample.r[3] < 0.99);
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(a_right_triangle_passes_and_its_error_is_reported),
        TEST_CASE(a_wrong_triangle_fails),
        TEST_CASE(an_edge_is_missed_from_either_of_its_ends),
        TEST_CASE(top_k_must_be_the_largest),
        TEST_CASE(degrees_and_strengths_are_checked),
        TEST_CASE(only_the_leading_eigenvector_is_a_centrality),
        TEST_CASE(ranks_and_cleaning_remove_what_they_should),
    };
    return RUN_TESTS(cases);
}
