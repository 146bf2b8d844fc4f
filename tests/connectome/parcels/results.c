#include "rig.h"

static brain mask, other;

static bool have_same_labels(void) {
    return memcmp(mask.labels, other.labels, mask.rows * sizeof mask.labels[0]) == 0;
}

/* So few that each has a bucket to itself, and a sketch is exact but for rounding. */
enum { FEW = 6 };

typedef struct {
    double sums[MOST_ROWS][FEW], sizes[MOST_ROWS];
    int32_t owners[MOST_ROWS]; /* a cluster goes by its first row */
} plain_ward;

static void join_cheapest(plain_ward *ward) {
    double least = INFINITY;
    int32_t kept = 0, added = 0;
    for (int64_t i = 0; i < mask.rows; i++)
        for (int64_t j = 0; j < mask.rows; j++) {
            int32_t a = ward->owners[i], b = ward->owners[j];
            if (a >= b || !do_touch(&mask, i, j))
                continue;
            double cost = 0, m = ward->sizes[a], n = ward->sizes[b];
            for (int c = 0; c < FEW; c++)
                cost += m * n / (m + n) * pow(ward->sums[a][c] / m - ward->sums[b][c] / n, 2);
            if (cost < least) {
                least = cost;
                kept = a;
                added = b;
            }
        }
    ward->sizes[kept] += ward->sizes[added];
    for (int c = 0; c < FEW; c++)
        ward->sums[kept][c] += ward->sums[added][c];
    for (int64_t i = 0; i < mask.rows; i++)
        ward->owners[i] = ward->owners[i] == added ? kept : ward->owners[i];
}

/* Over the pairs of rows with that label, or with any if it is 0. */
static double mean_cosine(const plain_ward *start, int32_t label) {
    double sum = 0, pairs = 0;
    for (int64_t i = 0; i < mask.rows; i++)
        for (int64_t j = 0; j < i; j++)
            if (label == 0 || (mask.labels[i] == label && mask.labels[j] == label)) {
                pairs++;
                for (int c = 0; c < FEW; c++)
                    sum += start->sums[i][c] * start->sums[j][c];
            }
    return pairs > 0 ? sum / pairs : 1;
}

static void start_ward(const matrix *x, bool takes_roots, plain_ward *ward) {
    for (int32_t row = 0; row < mask.rows; row++) {
        double *profile = ward->sums[row], norm = 0;
        for (int c = 0; c < FEW; c++) {
            double value = x->values[row * FEW + c];
            profile[c] = takes_roots ? copysign(sqrt(fabs(value)), value) : value;
            norm = hypot(norm, profile[c]);
        }
        for (int c = 0; c < FEW; c++)
            profile[c] /= norm;
        ward->sizes[row] = 1;
        ward->owners[row] = row;
    }
}

void parcels_are_those_of_plain_ward(void) {
    static plain_ward start, ward;
    sluice_context *context = open_context(devices, NULL);
    for (uint64_t round = 0; round < 8; round++) {
        uint64_t seed = round;
        fill_box(&mask, 7, 5, 6, 100, &seed);
        mask.is_nested = true;
        matrix x = new_matrix(mask.rows, FEW);
        for (int64_t at = 0; at < mask.rows * FEW; at++)
            x.values[at] = (float)(random_below(&seed, 2000) - 700) / 1000;
        int64_t k = 1 + 5 * (int64_t)round;
        sluice_profiles subject = profiles_of(context, &x, DENSE);
        subject.weighting = round % 2 ? SLUICE_WEIGH_ROOTS : SLUICE_WEIGH_VALUES;
        ASSERT_OK(parcellate_group(context, &mask, &subject, 1, k));

        start_ward(&x, round % 2, &start);
        ward = start;
        for (int64_t count = mask.rows; count > k; count--)
            join_cheapest(&ward);
        for (int32_t row = 0, count = 0; row < mask.rows; row++)
            other.labels[row] = ward.owners[row] == row ? ++count : other.labels[ward.owners[row]];
        CU_ASSERT(have_same_labels());
        double weighted = 0;
        for (int32_t label = 1; label <= k; label++) {
            double expected = mean_cosine(&start, label);
            CU_ASSERT_DOUBLE_EQUAL(mask.homogeneities[label - 1], expected, 2e-3);
            weighted += expected * (double)mask.sizes[label - 1] / (double)mask.rows;
        }
        CU_ASSERT_DOUBLE_EQUAL(mask.found.homogeneity, weighted, 2e-3);
        CU_ASSERT_DOUBLE_EQUAL(mask.found.overall_homogeneity, mean_cosine(&start, 0), 2e-3);
        free_matrix(&x);
    }
    sluice_context_destroy(context);
}

static int64_t misplaced_rows(void) {
    int64_t count = 0;
    for (int64_t row = 0; row < mask.rows; row++)
        count += mask.labels[row] != 1 + octant_of(&mask, row);
    return count;
}

/* The last has several panels, and too little room for all the sketches. */
static sluice_context *open_setting(int setting) {
    if (setting == 2)
        return strstr(devices, "cuda")
                   ? open_context(devices, "device-memory", "1M", NULL)
                   : open_context(devices, "device-memory", "512K", "host-memory", "512K", NULL);
    return setting == 0 ? open_context(devices, NULL) : open_context(devices, "tile", "37", NULL);
}

void every_form_and_budget_gives_the_same_labels(void) {
    uint64_t seed = 1;
    fill_box(&mask, 8, 8, 8, 100, &seed);
    matrix x = planted_matrix(&mask, 70, 2, &seed);
    sluice_context *host = open_context("cpu", NULL);
    ASSERT_OK(parcellate(host, &mask, &x, UPPER, 8));
    CU_ASSERT_EQUAL(misplaced_rows(), 0);
    /* Noise decides the rest, so any difference in a sketch shows. */
    mask.smoothing = 2;
    ASSERT_OK(parcellate(host, &mask, &x, DENSE, 60));
    sluice_context_destroy(host);
    other = mask;
    for (int setting = 0; setting < 3; setting++) {
        sluice_context *context = open_setting(setting);
        for (form as = 0; as < FORM_COUNT; as++) {
            ASSERT_OK(parcellate(context, &mask, &x, as, 60));
            CU_ASSERT(have_same_labels() && mask.found.homogeneity == other.found.homogeneity);
        }
        sluice_context_destroy(context);
    }
    free_matrix(&x);
}

void settled_borders_are_truer_than_nested_ones(void) {
    sluice_context *context = open_context(devices, NULL);
    uint64_t seed = 4;
    fill_box(&mask, 8, 8, 8, 100, &seed);
    matrix x = planted_matrix(&mask, 35, 8, &seed);
    ASSERT_OK(parcellate(context, &mask, &x, UPPER, 8));
    int64_t misplaced = misplaced_rows();
    mask.is_nested = true;
    ASSERT_OK(parcellate(context, &mask, &x, UPPER, 8));
    CU_ASSERT(2 * misplaced < misplaced_rows());
    other = mask;
    ASSERT_OK(parcellate(context, &mask, &x, UPPER, 40));
    for (int64_t i = 0; i < mask.rows; i++)
        for (int64_t j = 0; j < i; j++)
            if (mask.labels[i] == mask.labels[j])
                CU_ASSERT_FATAL(other.labels[i] == other.labels[j]);
    free_matrix(&x);
    sluice_context_destroy(context);
}

/* A cross-section of two bundles, whose voxels reach only their neighbours in their own. */
void smoothing_finds_bundles_wider_than_their_profiles(void) {
    enum { FIRST_BUNDLE = 9 * 24 };
    sluice_context *context = open_context(devices, NULL);
    fill_box(&mask, 24, 24, 1, 100, &(uint64_t){0});
    matrix x = new_matrix(mask.rows, mask.rows);
    for (int64_t i = 0; i < mask.rows; i++)
        for (int64_t j = 0; j < mask.rows; j++)
            x.values[i * mask.rows + j] =
                (i < FIRST_BUNDLE) == (j < FIRST_BUNDLE) && (i == j || do_touch(&mask, i, j)) ? 1
                                                                                              : 0;
    for (int smooths = 0; smooths < 2; smooths++) {
        mask.smoothing = smooths ? SLUICE_STREAMLINE_SMOOTHING : 0;
        ASSERT_OK(parcellate(context, &mask, &x, FULL_COUNTS, 2));
        int64_t misplaced = 0;
        for (int64_t row = 0; row < mask.rows; row++)
            misplaced += mask.labels[row] != 1 + (row >= FIRST_BUNDLE);
        CU_ASSERT(smooths ? misplaced == 0 : misplaced > 10);
    }
    free_matrix(&x);
    sluice_context_destroy(context);
}

/* Reverses the columns, which only their voxels then identify. */
static void reverse_columns(matrix *x, int32_t (*voxels)[3]) {
    for (int64_t column = 0; column < x->columns; column++)
        memcpy(voxels[column], mask.voxels[x->columns - 1 - column], sizeof voxels[0]);
    for (float *row = x->values; row < x->values + x->rows * x->columns; row += x->columns)
        for (int64_t low = 0, high = x->columns - 1; low < high; low++, high--) {
            float value = row[low];
            row[low] = row[high];
            row[high] = value;
        }
}

void a_group_shows_what_no_subject_does(void) {
    static int32_t reversed[MOST_ROWS][3];
    uint64_t seed = 2;
    fill_box(&mask, 8, 8, 8, 100, &seed);
    matrix cohort[MOST_SUBJECTS];
    for (int i = 0; i < MOST_SUBJECTS; i++)
        cohort[i] = planted_matrix(&mask, 20, 8, &seed);
    for (int setting = 0; setting < 3; setting++) {
        sluice_context *context = open_setting(setting);
        if (setting == 0) {
            ASSERT_OK(parcellate(context, &mask, cohort, UPPER, 8));
            CU_ASSERT(misplaced_rows() > mask.rows / 4);
        }
        if (setting == 2)
            reverse_columns(cohort, reversed);
        sluice_profiles subjects[MOST_SUBJECTS];
        for (int i = 0; i < MOST_SUBJECTS; i++) {
            int own = (i + 5 * setting) % MOST_SUBJECTS;
            subjects[i] = profiles_of(context, &cohort[own], own % 2 ? UPPER : FULL_COUNTS);
            subjects[i].column_voxels = setting == 2 && own == 0 ? reversed[0] : mask.voxels[0];
        }
        ASSERT_OK(parcellate_group(context, &mask, subjects, MOST_SUBJECTS, 8));
        CU_ASSERT(misplaced_rows() <= mask.rows / 50);
        CU_ASSERT(setting == 0 || mask.found.homogeneity == other.found.homogeneity);
        other = mask;
        sluice_context_destroy(context);
    }
    for (int i = 0; i < MOST_SUBJECTS; i++)
        free_matrix(&cohort[i]);
}
