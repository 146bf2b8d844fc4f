#include "sparse_matrix.h"

#include <stdio.h>
#include <stdlib.h>

static int32_t index_of(int64_t entry) {
    return (int32_t)(entry % WIDTH * 2 + entry / WIDTH % 2);
}

static int32_t value_of(int64_t entry) {
    return (int32_t)(entry % 9999991);
}

static void fill_and_destroy(sluice_array *array, int64_t first, int32_t (*of)(int64_t)) {
    sluice_tile tile;
    sluice_hold *hold = NULL;
    int64_t count = sluice_array_extent(array)->shape[0];
    const sluice_box halves[] = {{{count / 2}, {count}}, {{0}, {count / 2}}};
    for (int half = 0; half < (count > 1 ? 2 : 1); half++) {
        ASSERT_OK(sluice_array_acquire(array, &halves[half], SLUICE_WRITE, &tile, &hold));
        for (int64_t i = 0; i < tile.shape[0]; i++) {
            int32_t value = of(first + halves[half].lo[0] + i);
            if (tile.type == SLUICE_F32)
                ((float *)tile.data)[i] = (float)value;
            else
                ((int32_t *)tile.data)[i] = value;
        }
        sluice_array_release(hold);
    }
    ASSERT_OK(sluice_array_destroy(array));
}

void add_piece(sluice_csr_writer *writer, int64_t first, int64_t count) {
    sluice_array *indices = NULL, *data = NULL;
    ASSERT_OK(sluice_csr_writer_extend(writer, shared_context(), count, &indices, &data));
    fill_and_destroy(indices, first, index_of);
    fill_and_destroy(data, first, value_of);
}

sluice_csr_writer *start_matrix(sluice_output *output, const char *group, sluice_type type,
                                int64_t total) {
    sluice_csr_writer *writer = NULL;
    const sluice_csr_form form = {total / WIDTH + 1, (int64_t)2 * WIDTH, type, false};
    ASSERT_OK(sluice_csr_writer_create(output, group, &form, &writer));
    return writer;
}

static void assert_part(const char *group, const char *part, int64_t total,
                        int32_t (*of)(int64_t)) {
    char path[64];
    snprintf(path, sizeof path, "%s/%s", group, part);
    double *values = reference_values("out.h5", path);
    int64_t wrong = 0;
    for (int64_t i = 0; i < total; i++)
        wrong += values[i] != of(i);
    CU_ASSERT_EQUAL(wrong, 0);
    free(values);
}

sluice_status open_matrix(const char *file, const char *group, sluice_csr *matrix) {
    sluice_input *input = NULL;
    ASSERT_OK(sluice_input_open(file, NULL, &input));
    sluice_status status = sluice_csr_open(input, group, matrix);
    sluice_input_close(input);
    return status;
}

void assert_matrix(const char *group, sluice_type type, int64_t total) {
    assert_part(group, "indices", total, index_of);
    assert_part(group, "data", total, value_of);
    sluice_csr matrix;
    ASSERT_OK(open_matrix("out.h5", group, &matrix));
    int64_t rows = matrix.form.rows, wrong = 0;
    CU_ASSERT(matrix.form.type == type && !matrix.form.upper && matrix.indptr[rows] == total);
    for (int64_t row = 0; row < rows; row++)
        wrong += matrix.indptr[row] != row * WIDTH;
    int32_t indices[WIDTH];
    double data[WIDTH];
    ASSERT_OK(sluice_csr_read(&matrix, rows - 1, rows, indices, SLUICE_F64, data));
    for (int64_t i = 0, first = matrix.indptr[rows - 1]; first + i < total; i++)
        wrong += indices[i] != index_of(first + i) || data[i] != value_of(first + i);
    CU_ASSERT_EQUAL(wrong, 0);
    sluice_csr_close(&matrix);
}
