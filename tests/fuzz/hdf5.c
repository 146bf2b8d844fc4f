/* The recipe of an HDF5 file: as datasets under the conventions of MATLAB and netCDF, as an image,
 * and as a result with a sparse matrix. */
#include "fuzz.h"
#include "recipe.h"

#include <stdlib.h>
#include <unistd.h>

enum { MOST_ENTRIES = 1 << 10 };

static bool read_dataset(sluice_input *input, const sluice_dataset_info *info) {
    char **strings = NULL;
    int64_t count = 0;
    sluice_extent extent;
    void *values = NULL;
    sluice_array *array = NULL;
    bool is_text = accepted(sluice_input_read_strings(input, info->path, &strings, &count));
    bool is_numbers = accepted(
        sluice_input_read(input, info->path, SLUICE_ANY_RANK, SLUICE_U8, &extent, &values));
    free((void *)strings);
    free(values);
    if (!is_numbers || !accepted(sluice_dataset_open(fuzz_context(), info, info->type, &array)))
        return is_text;
    return read_array(array);
}

static void load_spaces(sluice_input *input, const sluice_csr_form *form) {
    sluice_space *rows = NULL, *columns = NULL;
    if (accepted(sluice_space_load(input, form->rows, &rows)))
        accepted(sluice_space_load_targets(input, rows, form->columns, &columns));
    sluice_space_destroy(columns);
    sluice_space_destroy(rows);
}

static bool read_sparse(sluice_input *input) {
    static int32_t indices[MOST_ENTRIES];
    static double data[MOST_ENTRIES];
    sluice_csr matrix;
    if (!accepted(sluice_csr_open(input, "/matrix", &matrix)))
        return false;
    int64_t rows = matrix.form.rows, count = matrix.indptr[rows];
    bool is_read = count <= MOST_ENTRIES &&
                   accepted(sluice_csr_read(&matrix, 0, rows, indices, SLUICE_F64, data));
    for (int64_t i = 0; is_read && i < count; i++)
        REQUIRE(indices[i] >= 0 && indices[i] < matrix.form.columns);
    load_spaces(input, &matrix.form);
    sluice_csr_close(&matrix);
    return is_read;
}

bool fuzz(char *bytes, size_t count) {
    (void)count;
    const char *path = scratch_path("file.h5");
    write_recipe(path, bytes);
    sluice_input *input = NULL;
    sluice_dataset_list list;
    REQUIRE(sluice_input_open(path, NULL, &input) == SLUICE_OK);
    bool is_read = accepted(sluice_dataset_list_read(path, NULL, &list));
    for (int64_t i = 0; i < list.count; i++)
        is_read &= read_dataset(input, &list.datasets[i]);
    if (sluice_input_find(input, "/matrix") == SLUICE_OBJECT_GROUP)
        is_read &= read_sparse(input);
    read_image(path);
    sluice_dataset_list_free(&list);
    sluice_input_close(input);
    unlink(path);
    return is_read;
}
