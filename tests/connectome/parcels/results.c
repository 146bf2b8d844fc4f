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
        cohort[i] = planted_matrix(&mask, 25, 8, &seed);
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

/* Those that `first` reaches through rows of its label. */
static int64_t count_reached(int64_t first) {
    int64_t queue[MOST_ROWS] = {first}, length = 1;
    bool is_reached[MOST_ROWS] = {false};
    is_reached[first] = true;
    for (int64_t next = 0; next < length; next++)
        for (int64_t row = 0; row < mask.rows; row++)
            if (!is_reached[row] && mask.labels[row] == mask.labels[first] &&
                do_touch(&mask, row, queue[next])) {
                is_reached[row] = true;
                queue[length++] = row;
            }
    return length;
}

static void check_parcels(int64_t k) {
    int64_t counts[MOST_ROWS + 1] = {0}, highest = 0;
    for (int64_t row = 0; row < mask.rows; row++) {
        int32_t label = mask.labels[row];
        CU_ASSERT_FATAL(label >= 0 && label <= highest + 1);
        counts[label]++;
        if (label > highest)
            CU_ASSERT_EQUAL(count_reached(row), mask.sizes[highest++]);
    }
    CU_ASSERT(highest == k && counts[0] == mask.found.island_rows);
    CU_ASSERT(memcmp(counts + 1, mask.sizes, k * sizeof counts[0]) == 0);
}

void parcels_of_any_mask_are_contiguous(void) {
    sluice_context *context = open_context(devices, NULL);
    int made = 0, with_islands = 0;
    for (uint64_t round = 0; round < 60; round++) {
        uint64_t seed = round;
        fill_box(&mask, 8, 3 + random_below(&seed, 6), 1 + random_below(&seed, 8),
                 45 + random_below(&seed, 55), &seed);
        for (int64_t row = 1; row < mask.rows; row++) { /* in no order */
            int32_t *a = mask.voxels[row], *b = mask.voxels[random_below(&seed, row)], voxel[3];
            memcpy(voxel, a, sizeof voxel);
            memcpy(a, b, sizeof voxel);
            memcpy(b, voxel, sizeof voxel);
        }
        matrix x = planted_matrix(&mask, 2 + random_below(&seed, 20), 0, &seed);
        int64_t k = 1 + random_below(&seed, round % 3 ? 8 : mask.rows);
        sluice_status status = parcellate(context, &mask, &x, round % FORM_COUNT, k);
        if (status == SLUICE_OK) {
            check_parcels(k);
            made++;
            with_islands += mask.found.islands > 0 && mask.found.empty_rows > 0;
        } else {
            ASSERT_FAILS(status, SLUICE_ERROR_INPUT, "; ask for ");
        }
        free_matrix(&x);
    }
    CU_ASSERT(made >= 30 && with_islands >= 5);
    sluice_context_destroy(context);
}

void equal_profiles_give_even_parcels(void) {
    sluice_context *context = open_context(devices, NULL);
    fill_box(&mask, 10, 10, 10, 100, &(uint64_t){0});
    matrix x = new_matrix(mask.rows, 1);
    for (int64_t row = 0; row < mask.rows; row++)
        x.values[row] = (float)(1 + row);
    ASSERT_OK(parcellate(context, &mask, &x, FULL_COUNTS, 10));
    check_parcels(10);
    for (int i = 0; i < 10; i++)
        CU_ASSERT(mask.sizes[i] >= 25 && mask.sizes[i] <= 250);
    CU_ASSERT_DOUBLE_EQUAL(mask.found.homogeneity, 1, 1e-9);
    ASSERT_OK(parcellate(context, &mask, &x, DENSE, mask.rows));
    check_parcels(mask.rows);
    free_matrix(&x);
    sluice_context_destroy(context);
}

/* Along a line: 40 voxels of one kind, 10 empty and 40 of another; then, each after a gap, 30 of
 * the first kind, one of that kind, and 5 empty. */
void islands_and_empty_rows(void) {
    sluice_context *context = open_context(devices, NULL);
    fill_box(&mask, 1, 1, 126, 100, &(uint64_t){0});
    matrix x = new_matrix(mask.rows, 2);
    for (int row = 0; row < mask.rows; row++) {
        mask.voxels[row][2] += (row >= 90) + (row >= 120) + (row >= 121);
        x.values[2 * row + (row >= 50 && row < 90)] = row < 40 || (row >= 50 && row < 121) ? 1 : 0;
        other.labels[row] = row < 45 ? 1 : row < 90 ? 2 : row < 120 ? 3 : 0;
    }
    ASSERT_OK(parcellate(context, &mask, &x, FULL_COUNTS, 3));
    const sluice_parcels *found = &mask.found;
    CU_ASSERT(have_same_labels() && found->parts == 2 && found->empty_rows == 15);
    CU_ASSERT(found->islands == 2 && found->island_rows == 6);
    ASSERT_OK(parcellate(context, &mask, &x, DENSE, 111));
    CU_ASSERT(found->parts == 3 && found->island_rows == 5 && mask.labels[120] == 111);
    ASSERT_FAILS(parcellate(context, &mask, &x, DENSE, 112), SLUICE_ERROR_INPUT, "only 111 of");
    ASSERT_FAILS(parcellate(context, &mask, &x, DENSE, 1), SLUICE_ERROR_INPUT, "form 2 parts");
    for (int row = 0; row < mask.rows; row++)
        mask.voxels[row][2] = 2 * row;
    ASSERT_FAILS(parcellate(context, &mask, &x, DENSE, 3), SLUICE_ERROR_INPUT, "form 111 parts");
    free_matrix(&x);
    sluice_context_destroy(context);
}
