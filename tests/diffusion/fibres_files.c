/* Writing and reading fibres files, and writing streamlines. */
#include "scan.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VOXELS = NI * NJ * NK, SLOTS = SLUICE_FIBRE_SLOTS };

static float directions[VOXELS][SLOTS][3], fractions[VOXELS][SLOTS], dispersions[VOXELS][SLOTS];

static void draw_rows(void) {
    for (int row = 0; row < VOXELS; row++)
        for (int slot = 0; slot < SLOTS; slot++) {
            float present = (float)(slot <= row % SLOTS), angle = (float)(row + 7 * slot);
            directions[row][slot][slot] = present * cosf(angle);
            directions[row][slot][(slot + 1) % 3] = present * sinf(angle);
            fractions[row][slot] = present / (float)(2 + row + slot);
            dispersions[row][slot] = present / (float)(9 + row + slot);
        }
}

/* For the voxels whose mask is not 0. The caller destroys the space. */
static sluice_space *save(sluice_order order) {
    sluice_image *image = scan_with(4), *mask = NULL;
    sluice_space *space = NULL;
    sluice_output *output = NULL;
    ASSERT_OK(sluice_image_open("scan.h5", SLUICE_IMAGE_OVERLAY, NULL, &mask));
    ASSERT_OK(sluice_space_create(image, &space));
    ASSERT_OK(sluice_space_mask(shared_context(), space, mask, false));
    ASSERT_OK(sluice_output_create("f.h5", &(sluice_output_options){.order = order, .force = true},
                                   &output));
    const sluice_fibre_rows rows = {(float *)directions, (float *)fractions, (float *)dispersions};
    ASSERT_OK(sluice_fibre_rows_save(shared_context(), space, &rows, output));
    ASSERT_OK(sluice_output_commit(output));
    sluice_image_close(image);
    sluice_image_close(mask);
    return space;
}

static void assert_reads_back(sluice_order order) {
    draw_rows();
    sluice_space *space = save(order);
    const sluice_space_info *where = sluice_space_describe(space);
    CU_ASSERT(where->rows < VOXELS);
    sluice_fibre_volumes read;
    ASSERT_OK(sluice_fibre_volumes_open("f.h5", NULL, &read));
    ASSERT_OK(sluice_fibre_volumes_read(shared_context(), &read, 0));
    CU_ASSERT(read.shape[0] == NI && read.shape[1] == NJ && read.shape[2] == NK);
    CU_ASSERT(read.fibre_count == SLOTS && read.voxels == where->rows);
    CU_ASSERT(read.affine[0][2] == 4 && read.affine[2][3] == 3);
    double *map = reference_values("f.h5", "/fractions");
    for (int64_t row = 0; row < where->rows; row++) {
        const int32_t *v = where->voxels + 3 * row;
        int64_t voxel = (v[0] * NJ + v[1]) * NK + v[2];
        int64_t stored = order == SLUICE_ORDER_C ? voxel * SLOTS : (v[2] * NJ + v[1]) * NI + v[0];
        CU_ASSERT_EQUAL(map[stored], fractions[row][0]);
        for (int i = 0; i < 3 * SLOTS; i++) {
            CU_ASSERT_EQUAL(read.directions[voxel * 3 * SLOTS + i], directions[row][i / 3][i % 3]);
            CU_ASSERT_EQUAL(read.fractions[voxel * SLOTS + i / 3], fractions[row][i / 3]);
            CU_ASSERT_EQUAL(read.dispersions[voxel * SLOTS + i / 3], dispersions[row][i / 3]);
        }
    }
    free(map);
    sluice_fibre_volumes_close(&read);
    sluice_space_destroy(space);
}

static void rows_read_back_as_volumes(void) {
    assert_reads_back(SLUICE_ORDER_C);
    assert_reads_back(SLUICE_ORDER_FORTRAN);
}

static sluice_status try_fibres(const char *name) {
    sluice_fibre_volumes read;
    sluice_status status = sluice_fibre_volumes_open(name, NULL, &read);
    if (status == SLUICE_OK)
        status = sluice_fibre_volumes_read(shared_context(), &read, 0);
    sluice_fibre_volumes_close(&read);
    return status;
}

static void assert_value_refused(float *place, float value, const char *words) {
    draw_rows();
    *place = value;
    sluice_space_destroy(save(SLUICE_ORDER_C));
    ASSERT_FAILS(try_fibres("f.h5"), SLUICE_ERROR_INPUT, words);
}

static void wrong_values_are_refused(void) {
    assert_value_refused(&fractions[5][0], NAN, "the fraction nan");
    assert_value_refused(&fractions[5][0], 30, "the fraction 30");
    assert_value_refused(&fractions[5][2], 0.9f, "the strongest first");
    assert_value_refused(&directions[5][1][1], 2, "unit vectors");
    assert_value_refused(&directions[3][2][2], INFINITY, "length inf");
    assert_value_refused(&dispersions[0][0], -1, "fibre 0 (from 0) of voxel (0, 0, ");
    draw_rows();
    memset(fractions, 0, sizeof fractions);
    sluice_space_destroy(save(SLUICE_ORDER_C));
    ASSERT_FAILS(try_fibres("f.h5"), SLUICE_ERROR_INPUT, "no fibre in any voxel");
}

static void write_parts(hsize_t fibres, hsize_t axes) {
    hid_t file = file_create("other.h5");
    file_add(file, &(fixture){.path = "/directions", .rank = 5, .shape = {2, 2, 2, fibres, axes}});
    file_add(file, &(fixture){.path = "/fractions", .rank = 4, .shape = {2, 2, 2, fibres}});
    file_add(file, &(fixture){.path = "/dispersions", .rank = 4, .shape = {2, 2, 2, fibres}});
    H5Fclose(file);
}

static void other_files_are_refused(void) {
    sluice_space_destroy(save(SLUICE_ORDER_C));
    ASSERT_FAILS(try_fibres("scan.h5"), SLUICE_ERROR_INPUT, "no fibres file");
    ASSERT_FAILS(try_fibres("f.h5:/fa"), SLUICE_ERROR_INPUT, "leave :/fa off");
    write_parts(4, 3);
    ASSERT_FAILS(try_fibres("other.h5"), SLUICE_ERROR_INPUT, "2 x 2 x 2 x 4 x 3");
    write_parts(2, 2);
    ASSERT_FAILS(try_fibres("other.h5"), SLUICE_ERROR_INPUT, "do not fit");
    write_parts(2, 3);
    ASSERT_FAILS(try_fibres("other.h5"), SLUICE_ERROR_INPUT, "no /affine");
}

static void streamlines_follow_their_header(void) {
    static const float points[] = {1, 2, 3, 4, 5, 6};
    sluice_new_file *file = NULL;
    sluice_tck_writer *writer = NULL;
    ASSERT_OK(sluice_new_file_create("a.tck", false, &file));
    ASSERT_OK(sluice_tck_writer_create(file, "a.tck", 0.5, &writer));
    ASSERT_OK(sluice_tck_writer_add(points, 2, writer));
    ASSERT_OK(sluice_tck_writer_add(points + 3, 1, writer));
    ASSERT_OK(sluice_tck_writer_finish(writer));
    ASSERT_OK(sluice_new_file_commit(file));
    struct {
        char header[256];
        float values[6][3];
    } read = {0};
    FILE *stream = fopen("a.tck", "re");
    CU_ASSERT(stream && fread(&read, sizeof read, 1, stream) == 1 && fgetc(stream) == EOF);
    if (stream)
        fclose(stream);
    CU_ASSERT_STRING_EQUAL(read.header, "mrtrix tracks\nstep_size: 0.5\ndatatype: Float32LE\n"
                                        "count: 2\nfile: . 256\nEND\n");
    for (int d = 0; d < 3; d++) {
        CU_ASSERT(read.values[0][d] == points[d] && read.values[1][d] == points[3 + d]);
        CU_ASSERT(isnan(read.values[2][d]) && read.values[3][d] == points[3 + d]);
        CU_ASSERT(isnan(read.values[4][d]) && isinf(read.values[5][d]));
    }
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(rows_read_back_as_volumes), TEST_CASE(wrong_values_are_refused),
        TEST_CASE(other_files_are_refused), TEST_CASE(streamlines_follow_their_header)};
    enter_temporary_folder();
    return RUN_TESTS(cases);
}
