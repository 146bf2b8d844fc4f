#include "cases.h"
#include "volumes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Without its pointers. */
static sluice_image_info describe(const volume *image, sluice_space_info *where) {
    volume_save(image, "a.nii");
    sluice_image *opened = open_image("a.nii");
    sluice_image_info info = *sluice_image_describe(opened);
    if (where)
        *where = *sluice_space_describe(sluice_image_space(opened));
    sluice_image_close(opened);
    return info;
}

void every_datatype_in_both_byte_orders(void) {
    static const struct {
        short datatype;
        sluice_type type;
        double extreme;
    } kinds[] = {{DT_INT8, SLUICE_F32, -128},          {DT_UINT8, SLUICE_F32, 255},
                 {DT_INT16, SLUICE_F32, -32768},       {DT_UINT16, SLUICE_F32, 65535},
                 {DT_INT32, SLUICE_F64, -16777217},    {DT_UINT32, SLUICE_F64, 4294967295.0},
                 {DT_INT64, SLUICE_F64, -0x1p52 + 1},  {DT_UINT64, SLUICE_F64, 0x1p63},
                 {DT_FLOAT32, SLUICE_F32, -0x1p-100},  {DT_FLOAT64, SLUICE_F64, 10000.000000001},
                 {DT_FLOAT128, SLUICE_F64, 10000.0001}};
    volume image = volume_new(5, 3, 4, 7);
    volume_randomise(&image, 1);
    for (size_t n = 0; n < 4 * COUNT(kinds); n++) {
        image.header.datatype = kinds[n / 4].datatype;
        image.values[11] = kinds[n / 4].extreme;
        image.big_endian = n & 1 && image.header.datatype != DT_FLOAT128;
        image.gzip_members = n & 2 ? 1 : 0;
        CU_ASSERT_EQUAL(describe(&image, NULL).type, kinds[n / 4].type);
        CU_ASSERT_EQUAL(check_rows(&image, "a.nii", NULL), 60);
    }
    free(image.values);
}

void a_slope_of_zero_or_nan_is_no_scaling(void) {
    volume image = volume_new(3, 3, 3, 5);
    volume_randomise(&image, 2);
    image.header.datatype = DT_INT16;
    image.header.scl_inter = 7;
    for (int n = 0; n < 2; n++) {
        image.header.scl_slope = n ? NAN : 0;
        CU_ASSERT_STRING_EQUAL(describe(&image, NULL).note, "");
        check_rows(&image, "a.nii", NULL);
    }
    free(image.values);
}

void a_slope_and_an_intercept_keep_every_digit(void) {
    for (int gzipped = 0; gzipped < 2; gzipped++) {
        volume image = volume_new(3, 3, 3, 5);
        volume_randomise(&image, 3);
        image.gzip_members = gzipped;
        image.header.datatype = DT_INT16;
        image.header.scl_slope = 0.0173f;
        image.header.scl_inter = 10000;
        CU_ASSERT_PTR_NOT_NULL(strstr(describe(&image, NULL).note, "0.0173 * stored + 10000"));
        for (int64_t n = 0; n < volume_count(&image); n++)
            image.values[n] = image.values[n] * image.header.scl_slope + 10000;
        check_rows(&image, "a.nii", NULL);
        free(image.values);
    }
}

void the_sform_wins_and_the_note_says_so(void) {
    volume image = volume_new(4, 4, 4, 3);
    sluice_space_info where;
    CU_ASSERT_STRING_EQUAL(describe(&image, &where).note, "");
    image.header.qoffset_x += 10;
    CU_ASSERT_PTR_NOT_NULL(strstr(describe(&image, &where).note, "qform is up to 10 mm off"));
    CU_ASSERT_EQUAL(where.affine[0][3], -10);
    image.header.sform_code = 0;
    CU_ASSERT_STRING_EQUAL(describe(&image, &where).note, "");
    CU_ASSERT_EQUAL(where.affine[0][3], 0);
    image.header.pixdim[1] = -2;
    describe(&image, &where);
    CU_ASSERT_EQUAL(where.affine[0][0], 2);
    image.header.xyzt_units = NIFTI_UNITS_METER | NIFTI_UNITS_SEC;
    describe(&image, &where);
    CU_ASSERT(where.affine[1][1] == 2000 && where.affine[1][3] == -20000);
    image.header.qform_code = 0;
    CU_ASSERT_PTR_NOT_NULL(strstr(describe(&image, &where).note, "neither sform nor qform"));
    free(image.values);
}

void the_repetition_time_follows_its_unit(void) {
    static const struct {
        float spacing;
        char unit;
        double seconds;
    } cases[] = {{1.35f, NIFTI_UNITS_SEC, 1.35},   {720, NIFTI_UNITS_MSEC, 0.72},
                 {8e5f, NIFTI_UNITS_USEC, 0.8},    {0, NIFTI_UNITS_SEC, 0},
                 {NAN, NIFTI_UNITS_SEC, 0},        {2000, NIFTI_UNITS_SEC, 0},
                 {2, NIFTI_UNITS_MSEC, 0},         {1, NIFTI_UNITS_UNKNOWN, 0},
                 {2.5f, NIFTI_UNITS_UNKNOWN, 2.5}, {2, NIFTI_UNITS_HZ, 0}};
    volume image = volume_new(2, 2, 2, 3);
    for (size_t n = 0; n < COUNT(cases); n++) {
        image.header.pixdim[4] = cases[n].spacing;
        image.header.xyzt_units = (char)(NIFTI_UNITS_MM | cases[n].unit);
        CU_ASSERT_EQUAL(describe(&image, NULL).repetition_time, cases[n].seconds);
    }
    free(image.values);
}

static sluice_status count_file(const char *file, void *count) {
    *(int *)count += strstr(file, ".hdr") ? 1 : 10;
    return SLUICE_OK;
}

void the_content_counts_and_not_the_ending(void) {
    volume image = volume_new(4, 3, 2, 6);
    volume_randomise(&image, 4);
    const char *names[][2] = {{"plain.nii.gz", "plain.nii.gz"},
                              {"packed.csv", "packed.csv"},
                              {"pair.hdr", "pair.img"},
                              {"gzipped.hdr.gz", "gzipped.hdr.gz"}};
    for (size_t n = 0; n < COUNT(names); n++) {
        image.gzip_members = n % 2 ? 5 : 0;
        volume_save(&image, names[n][0]);
        CU_ASSERT(sluice_image_is_likely(names[n][1]));
        CU_ASSERT_EQUAL(check_rows(&image, names[n][1], NULL), 24);
    }
    sluice_image *pair = open_image("pair.hdr");
    int files = 0;
    ASSERT_OK(sluice_image_visit_files(pair, count_file, &files));
    CU_ASSERT_EQUAL(files, 11);
    sluice_image_close(pair);
    save_file("table.nii", "a,b\n1,2\n", 8, 0);
    CU_ASSERT_FALSE(sluice_image_is_likely("table.nii"));

    memcpy(image.header.dim, (short[]){5, 4, 3, 2, 1, 6}, 6 * sizeof(short));
    volume_save(&image, "fifth.nii");
    CU_ASSERT_EQUAL(check_rows(&image, "fifth.nii", NULL), 24);
    free(image.values);
}

void a_pair_is_not_mixed_with_its_namesake(void) {
    volume image = volume_new(4, 3, 2, 6);
    volume_randomise(&image, 5);
    volume_save(&image, "twin.hdr");
    volume_randomise(&image, 6);
    image.gzip_members = 1;
    volume_save(&image, "twin.hdr.gz");
    check_rows(&image, "twin.hdr.gz", NULL);
    check_rows(&image, "twin.img.gz", NULL);
    CU_ASSERT_EQUAL(remove("twin.hdr.gz"), 0);
    check_rows(&image, "twin.img.gz", NULL);
    CU_ASSERT(rename("twin.hdr", "TWIN.HDR") == 0 && rename("twin.img", "TWIN.IMG") == 0);
    volume_randomise(&image, 5);
    check_rows(&image, "TWIN.HDR", NULL);
    check_rows(&image, "TWIN.IMG", NULL);
    free(image.values);
}

void a_gzipped_file_may_be_as_long_as_its_content(void) {
    volume image = volume_new(4, 3, 2, 6);
    volume_randomise(&image, 7);
    image.gzip_members = 1;
    volume_save(&image, "a.nii.gz");
    CU_ASSERT_EQUAL(truncate("a.nii.gz", 352 + volume_count(&image) * sizeof(float)), 0);
    check_rows(&image, "a.nii.gz", NULL);
    free(image.values);
}
