#include "cases.h"
#include "volumes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static sluice_space *six_cubed(const char *mask) {
    volume series = volume_new(6, 6, 6, 3);
    volume_finish(&series, "series.nii");
    return space_of("series.nii", mask);
}

static sluice_status apply_mask(const volume *mask) {
    volume_save(mask, "mask.nii");
    sluice_space *space = six_cubed(NULL);
    sluice_image *image = open_image("mask.nii");
    sluice_status status = sluice_space_mask(context, space, image, false);
    sluice_image_close(image);
    sluice_space_destroy(space);
    return status;
}

void a_mask_may_be_off_by_rounding_but_not_by_a_voxel(void) {
    volume mask = volume_new(6, 6, 6, 0);
    ASSERT_FAILS(apply_mask(&mask), SLUICE_ERROR_INPUT, "zero or NaN at every row");
    mask.values[5] = 1;
    mask.header.srow_x[3] += 1e-6f;
    mask.header.srow_y[0] += 1e-6f;
    ASSERT_OK(apply_mask(&mask));
    mask.header.srow_y[0] = 0;
    mask.header.srow_x[3] = -8;
    ASSERT_FAILS(apply_mask(&mask), SLUICE_ERROR_INPUT,
                 "6 x 6 x 6 grid with the affine [2 0 0 -8;");
    CU_ASSERT_PTR_NOT_NULL(strstr(sluice_last_error(), "[2 0 0 -10; 0 2 0 -20; 0 0 2 -30]"));
    memcpy(mask.header.dim, (short[]){4, 6, 6, 3, 2}, 5 * sizeof(short));
    ASSERT_FAILS(apply_mask(&mask), SLUICE_ERROR_INPUT, "has 2 frames");
    free(mask.values);
}

static sluice_status read_atlas(const volume *labels, const char *mask, bool resample,
                                sluice_atlas *atlas) {
    volume_save(labels, "atlas.nii");
    sluice_space *space = six_cubed(mask);
    sluice_image *image = open_image("atlas.nii");
    sluice_status status = sluice_atlas_read(context, space, image, resample, atlas);
    sluice_image_close(image);
    sluice_space_destroy(space);
    return status;
}

void a_label_outside_the_mask_keeps_its_row(void) {
    volume mask = volume_new(6, 6, 6, 0), labels = volume_new(6, 6, 6, 0);
    for (int n = 0; n < 4; n++)
        mask.values[10 + n] = 1;
    volume_finish(&mask, "mask.nii");
    memcpy(labels.values + 10, (double[]){2035, NAN, 4, 0, 17}, 5 * sizeof(double));
    sluice_atlas atlas;
    ASSERT_OK(read_atlas(&labels, "mask.nii", false, &atlas));
    CU_ASSERT_FATAL(atlas.count == 3 && atlas.empty == 1 && !atlas.names);
    CU_ASSERT_EQUAL(memcmp(atlas.labels, (int64_t[]){4, 17, 2035}, 3 * sizeof(int64_t)), 0);
    CU_ASSERT_EQUAL(memcmp(atlas.regions, (int32_t[]){2, -1, 0, -1}, 4 * sizeof(int32_t)), 0);
    sluice_atlas_free(&atlas);
    labels.values[100] = 2.5;
    ASSERT_FAILS(read_atlas(&labels, "mask.nii", false, &atlas), SLUICE_ERROR_INPUT, "holds 2.5");
    CU_ASSERT_PTR_NULL(atlas.labels);
    free(labels.values);
}

void an_atlas_is_resampled_only_on_request(void) {
    volume labels = volume_new(11, 12, 8, 0); /* of 1 mm, flipped in x, and short in z */
    for (int64_t n = 0; n < volume_count(&labels); n++)
        labels.values[n] = (double)(n + 1);
    labels.header.srow_x[0] = -1;
    labels.header.srow_x[3] = 0;
    labels.header.srow_y[1] = labels.header.srow_z[2] = 1;
    labels.header.srow_y[3] = -20.6f;
    sluice_atlas atlas;
    ASSERT_FAILS(read_atlas(&labels, NULL, false, &atlas), SLUICE_ERROR_INPUT, "--resample");
    ASSERT_OK(read_atlas(&labels, NULL, true, &atlas));
    CU_ASSERT_EQUAL(atlas.count, volume_count(&labels));
    for (int row = 0; row < 216; row++) {
        int i = 10 - 2 * (row / 36), j = 2 * (row / 6 % 6) + 1, k = 2 * (row % 6);
        CU_ASSERT_EQUAL(atlas.regions[row], k < 8 ? (i * 12 + j) * 8 + k : -1);
    }
    sluice_atlas_free(&atlas);
    free(labels.values);
}

void seeds_are_found_by_index_and_by_millimetres(void) {
    static const struct {
        sluice_sphere sphere;
        int64_t count, first;
    } cases[] = {{{{1, 2, 3}, false, 0}, 1, 51},
                 {{{-8.9, -15.1, -24}, true, 0}, 1, 51},
                 {{{-8, -16, -24}, true, 2}, 7, 15},
                 {{{0, 0, 0}, false, 3}, 7, 0},
                 {{{-13, -20, -30}, true, 3}, 1, 0}};
    sluice_space *space = six_cubed(NULL);
    int64_t *rows = NULL, count = 0;
    for (size_t n = 0; n < COUNT(cases); n++) {
        ASSERT_OK(sluice_space_find(space, &cases[n].sphere, &rows, &count));
        CU_ASSERT(count == cases[n].count && rows[0] == cases[n].first);
        free(rows);
    }
    ASSERT_FAILS(sluice_space_find(space, &(sluice_sphere){{6, 0, 0}, false, 0}, &rows, &count),
                 SLUICE_ERROR_INPUT, "outside a 6 x 6 x 6 grid");
    sluice_space_destroy(space);
}
