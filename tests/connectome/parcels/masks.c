#include "rig.h"

static brain mask;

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
        mask.smoothing = (int64_t)round % 5;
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
    int32_t expected[MOST_ROWS];
    for (int row = 0; row < mask.rows; row++) {
        mask.voxels[row][2] += (row >= 90) + (row >= 120) + (row >= 121);
        x.values[2 * row + (row >= 50 && row < 90)] = row < 40 || (row >= 50 && row < 121) ? 1 : 0;
        expected[row] = row < 45 ? 1 : row < 90 ? 2 : row < 120 ? 3 : 0;
    }
    ASSERT_OK(parcellate(context, &mask, &x, FULL_COUNTS, 3));
    const sluice_parcels *found = &mask.found;
    CU_ASSERT(memcmp(mask.labels, expected, mask.rows * sizeof expected[0]) == 0);
    CU_ASSERT(found->parts == 2 && found->empty_rows == 15);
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
