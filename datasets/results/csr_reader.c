/* A CSR group of anyone's making. Nothing in it is trusted. */
#include "boxes.h"
#include "reader.h"
#include "text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INDICES, DATA, INDPTR, PARTS };

struct sluice_csr_source {
    char *file, *group, *paths[PARTS];
    hid_t datasets[PARTS];
    int64_t lengths[PARTS];
};

#define REFUSE_MATRIX(source, format, ...)                                                         \
    sluice_fail(SLUICE_ERROR_INPUT, "%s:%s is not a sound CSR matrix: " format, (source)->file,    \
                (source)->group, __VA_ARGS__)

static sluice_status read_form(sluice_input *input, sluice_csr *matrix) {
    const char *group = matrix->source->group;
    int64_t shape[2];
    SLUICE_TRY(sluice_input_get_integers(input, group, "shape", shape, 2));
    char *triangle = NULL;
    if (sluice_input_has_attribute(input, group, "triangle"))
        SLUICE_TRY(sluice_input_get_text(input, group, "triangle", &triangle));
    bool upper = triangle && strcmp(triangle, "upper") == 0;
    matrix->form = (sluice_csr_form){.rows = shape[0], .columns = shape[1], .upper = upper};
    sluice_status status = SLUICE_OK;
    if (triangle && !upper && strcmp(triangle, "full") != 0)
        status =
            REFUSE_MATRIX(matrix->source, "its triangle is \"%.40s\", not upper or full", triangle);
    else if (shape[0] < 0 || shape[1] < 0 || shape[1] > INT32_MAX ||
             (upper && shape[0] != shape[1]))
        status = REFUSE_MATRIX(matrix->source,
                               "its shape is %" PRId64 " x %" PRId64
                               "; it needs fewer than 2^31 columns, and a triangle as many rows",
                               shape[0], shape[1]);
    free(triangle);
    return status;
}

static sluice_status open_part(const sluice_input *input, sluice_csr *matrix, int part) {
    static const char *const names[PARTS] = {"indices", "data", "indptr"};
    struct sluice_csr_source *source = matrix->source;
    char *path = NULL;
    if (asprintf(&path, "%s/%s", strcmp(source->group, "/") ? source->group : "", names[part]) < 0)
        return out_of_memory();
    source->paths[part] = path;
    inspection found;
    sluice_status status = find_numbers(input, path, 1, &found);
    source->datasets[part] = found.object;
    source->lengths[part] = found.info.shape[0];
    SLUICE_TRY(status);
    SCOPED_ID type = H5Dget_type(found.object);
    bool is_whole = H5Tget_class(type) == H5T_INTEGER;
    bool fits_i32 = H5Tget_size(type) + (H5Tget_sign(type) == H5T_SGN_NONE) <= sizeof(int32_t);
    if (part == DATA)
        matrix->form.type = !is_whole ? found.info.type : fits_i32 ? SLUICE_I32 : SLUICE_I64;
    else if (!is_whole)
        return REFUSE_MATRIX(source, "%s holds %s, not integers", path, found.info.stored_type);
    return SLUICE_OK;
}

static sluice_status read_indptr(sluice_input *input, sluice_csr *matrix) {
    const struct sluice_csr_source *source = matrix->source;
    int64_t rows = matrix->form.rows, count = source->lengths[DATA];
    if (source->lengths[INDPTR] - 1 != rows || source->lengths[INDICES] != count)
        return REFUSE_MATRIX(source,
                             "it has %" PRId64 " values of indptr for %" PRId64
                             " rows, and %" PRId64 " indices for %" PRId64 " values of data",
                             source->lengths[INDPTR], rows, source->lengths[INDICES], count);
    sluice_extent extent;
    void *values = NULL;
    SLUICE_TRY(sluice_input_read(input, source->paths[INDPTR], 1, SLUICE_I64, &extent, &values));
    const int64_t *indptr = matrix->indptr = values;
    if (!indptr_rises(indptr, rows, count))
        return REFUSE_MATRIX(source, "indptr does not rise from 0 to its %" PRId64 " entries",
                             count);
    return SLUICE_OK;
}

static sluice_status open_matrix(sluice_input *input, const char *group, sluice_csr *matrix) {
    struct sluice_csr_source *source = matrix->source = calloc(1, sizeof *source);
    if (!source)
        return out_of_memory();
    source->file = strdup(sluice_input_file(input));
    source->group = strdup(group);
    if (!source->file || !source->group)
        return out_of_memory();
    SLUICE_TRY(read_form(input, matrix));
    sluice_status status = SLUICE_OK;
    hdf5_lock();
    for (int part = 0; part < PARTS && status == SLUICE_OK; part++)
        status = open_part(input, matrix, part);
    status = hdf5_unlock_reader(status, sluice_input_file(input));
    return status == SLUICE_OK ? read_indptr(input, matrix) : status;
}

sluice_status sluice_csr_open(sluice_input *input, const char *group, sluice_csr *matrix) {
    *matrix = (sluice_csr){0};
    sluice_status status = open_matrix(input, group, matrix);
    if (status != SLUICE_OK)
        sluice_csr_close(matrix);
    return status;
}

static sluice_status read_entries(const struct sluice_csr_source *source, int part, hsize_t first,
                                  hsize_t count, sluice_type type, void *values) {
    SCOPED_ID in_file = H5Dget_space(source->datasets[part]);
    SCOPED_ID in_memory = H5Screate_simple(1, &count, NULL);
    SCOPED_ID memory_type = hdf5_type_of(type);
    if (H5Sselect_hyperslab(in_file, H5S_SELECT_SET, &first, NULL, &count, NULL) < 0 ||
        H5Dread(source->datasets[part], memory_type, in_memory, in_file, H5P_DEFAULT, values) < 0)
        return fail_to_read(source->file, source->paths[part]);
    return SLUICE_OK;
}

static sluice_status check_row(const sluice_csr *matrix, int64_t row, const int32_t *indices) {
    int64_t first = matrix->form.upper ? row + 1 : 0, before = first - 1;
    for (int64_t i = 0; i < matrix->indptr[row + 1] - matrix->indptr[row]; i++) {
        if (indices[i] <= before || indices[i] >= matrix->form.columns)
            return REFUSE_MATRIX(matrix->source,
                                 "row %" PRId64 " has the index %d, but its indices must rise "
                                 "within %" PRId64 " to %" PRId64
                                 "; SciPy's sum_duplicates() puts them in order",
                                 row, indices[i], first, matrix->form.columns - 1);
        before = indices[i];
    }
    return SLUICE_OK;
}

sluice_status sluice_csr_read(const sluice_csr *matrix, int64_t first_row, int64_t end_row,
                              int32_t *indices, sluice_type type, void *data) {
    const struct sluice_csr_source *source = matrix->source;
    if (first_row < 0 || first_row > end_row || end_row > matrix->form.rows)
        return sluice_fail(SLUICE_ERROR_INPUT, "%s:%s has no rows from %" PRId64 " to %" PRId64,
                           source->file, source->group, first_row, end_row);
    int64_t first = matrix->indptr[first_row], count = matrix->indptr[end_row] - first;
    if (count == 0)
        return SLUICE_OK;
    hdf5_lock();
    sluice_status status = read_entries(source, INDICES, first, count, SLUICE_I32, indices);
    if (status == SLUICE_OK)
        status = read_entries(source, DATA, first, count, type, data);
    status = hdf5_unlock_reader(status, source->file);
    for (int64_t row = first_row; row < end_row && status == SLUICE_OK; row++)
        status = check_row(matrix, row, indices + matrix->indptr[row] - first);
    return status;
}

void sluice_csr_close(sluice_csr *matrix) {
    struct sluice_csr_source *source = matrix->source;
    if (source) {
        hdf5_lock();
        for (int part = 0; part < PARTS; part++) {
            hdf5_release(&source->datasets[part]);
            free(source->paths[part]);
        }
        hdf5_unlock();
        free(source->file);
        free(source->group);
    }
    free(source);
    free(matrix->indptr);
    *matrix = (sluice_csr){0};
}
