#include "matrices.h"

#include "harness.h"

#include <stdlib.h>
#include <unistd.h>

static void fill(hid_t dataset, int64_t count) {
    static uint64_t state = 1;
    double *values = calloc(count + 1, sizeof *values);
    for (int64_t i = 0; values && i < count; i++)
        values[i] = (double)random_below(&state, 9) - 4;
    CU_ASSERT(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0);
    free(values);
}

hid_t open_or_create(const char *file) {
    return access(file, F_OK) == 0 ? H5Fopen(file, H5F_ACC_RDWR, H5P_DEFAULT)
                                   : H5Fcreate(file, H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT);
}

void write_matrix(matrix_recipe recipe) {
    hid_t file = open_or_create(recipe.file);
    hid_t space =
        H5Screate_simple(recipe.is_vector ? 1 : 2, (hsize_t[]){recipe.rows, recipe.columns}, NULL);
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    if (recipe.chunk) {
        H5Pset_chunk(creation, 2, (hsize_t[]){recipe.chunk, recipe.chunk});
        H5Pset_deflate(creation, 1);
    }
    if (recipe.filter)
        H5Pset_filter(creation, recipe.filter, H5Z_FLAG_OPTIONAL, 0, NULL);
    hid_t dataset = H5Dcreate2(file, recipe.path ? recipe.path : "/M",
                               recipe.type ? recipe.type : H5T_NATIVE_DOUBLE, space, H5P_DEFAULT,
                               creation, H5P_DEFAULT);
    CU_ASSERT_FATAL(dataset >= 0);
    if (recipe.values) {
        CU_ASSERT(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT,
                           recipe.values) >= 0);
    } else if (!recipe.unwritten) {
        fill(dataset, recipe.rows * recipe.columns);
    }
    H5Dclose(dataset);
    H5Pclose(creation);
    H5Sclose(space);
    H5Fclose(file);
}

void write_external_link(const char *file, const char *target) {
    hid_t created = H5Fcreate(file, H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT);
    CU_ASSERT(H5Lcreate_external(target, "/M", created, "/M", H5P_DEFAULT, H5P_DEFAULT) >= 0);
    H5Fclose(created);
}

void write_long_input(void) {
    WRITE_MATRIX("long.h5", 4096, 1 << 18, .unwritten = true);
}

matrix read_matrix(const char *file, const char *path) {
    hid_t opened = H5Fopen(file, H5F_ACC_RDONLY, H5P_DEFAULT);
    hid_t dataset = H5Dopen2(opened, path, H5P_DEFAULT);
    hid_t space = H5Dget_space(dataset);
    hid_t type = H5Dget_type(dataset);
    CU_ASSERT_FATAL(H5Sget_simple_extent_ndims(space) <= 2);
    hsize_t shape[2] = {1, 1};
    H5Sget_simple_extent_dims(space, shape, NULL);
    matrix read = {(int64_t)shape[0], (int64_t)shape[1], H5Tget_size(type),
                   calloc(shape[0] * shape[1] + 1, sizeof(double))};
    CU_ASSERT(H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, read.values) >= 0);
    H5Tclose(type);
    H5Sclose(space);
    H5Dclose(dataset);
    H5Fclose(opened);
    return read;
}

/* A `type` of 0 is the stored one. */
static void read_attribute(const char *file, const char *name, hid_t type, void *value) {
    hid_t opened = H5Fopen(file, H5F_ACC_RDONLY, H5P_DEFAULT);
    hid_t attribute = H5Aopen(opened, name, H5P_DEFAULT);
    hid_t stored = H5Aget_type(attribute);
    CU_ASSERT_FATAL(type || H5Tis_variable_str(stored) > 0);
    CU_ASSERT_FATAL(H5Aread(attribute, type ? type : stored, value) >= 0);
    H5Tclose(stored);
    H5Aclose(attribute);
    H5Fclose(opened);
}

const char *read_text_attribute(const char *file, const char *name) {
    static char *latest;
    H5free_memory(latest);
    latest = NULL;
    read_attribute(file, name, 0, &latest);
    return latest;
}

int64_t read_integer_attribute(const char *file, const char *name) {
    int64_t value = -1;
    read_attribute(file, name, H5T_NATIVE_INT64, &value);
    return value;
}
