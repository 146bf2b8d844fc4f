#include "grids.h"

#include "harness.h"
#include "matrices.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct allocation {
    struct allocation *earlier;
    double complex values[];
} allocation;

static allocation *latest;

grid grid_of(const int64_t *lengths) {
    grid field = {.shape = {1, 1, 1}, .cells = 1};
    for (; field.rank < 3 && lengths[field.rank]; field.rank++)
        field.cells *= field.shape[field.rank] = lengths[field.rank];
    allocation *made = calloc(1, sizeof *made + field.cells * sizeof made->values[0]);
    if (!made)
        abort();
    made->earlier = latest;
    latest = made;
    field.values = made->values;
    return field;
}

static double draw(double low, double high) {
    static uint64_t state = 1;
    return (float)(low + (high - low) * (double)random_below(&state, 1 << 20) * 0x1p-20);
}

grid randomised(grid field, double low, double high) {
    for (int64_t i = 0; i < field.cells; i++) {
        field.values[i] = draw(low, high);
        if (field.is_complex)
            field.values[i] += I * draw(low, high);
    }
    return field;
}

int64_t grid_stride(const grid *field, int axis) {
    return axis == 2 ? 1 : axis == 1 ? field->shape[2] : field->shape[1] * field->shape[2];
}

void grid_index(const grid *field, int64_t cell, int64_t *index) {
    for (int d = 0; d < 3; d++)
        index[d] = cell / grid_stride(field, d) % field->shape[d];
}

grid reversed(grid field) {
    int64_t lengths[3] = {0};
    for (int d = 0; d < field.rank; d++)
        lengths[d] = field.shape[field.rank - 1 - d];
    grid turned = grid_of(lengths);
    turned.is_complex = field.is_complex;
    turned.is_single = field.is_single;
    for (int64_t cell = 0; cell < field.cells; cell++) {
        int64_t index[3], at = 0;
        grid_index(&field, cell, index);
        for (int d = 0; d < field.rank && d < 3; d++)
            at += index[d] * grid_stride(&turned, field.rank - 1 - d);
        turned.values[at] = field.values[cell];
    }
    return turned;
}

static hid_t pair_of(hid_t part, bool as_matlab) {
    hid_t pair = H5Tcreate(H5T_COMPOUND, 2 * H5Tget_size(part));
    H5Tinsert(pair, as_matlab ? "real" : "r", 0, part);
    H5Tinsert(pair, as_matlab ? "imag" : "i", H5Tget_size(part), part);
    return pair;
}

/* Reads or writes all of it. */
static void transfer(hid_t dataset, const grid *field, bool as_matlab, bool writing) {
    hid_t type = field->is_complex ? pair_of(H5T_NATIVE_DOUBLE, as_matlab) : H5T_NATIVE_DOUBLE;
    double *reals = calloc(field->cells, sizeof *reals);
    void *data = field->is_complex ? (void *)field->values : reals;
    for (int64_t i = 0; i < field->cells; i++)
        reals[i] = creal(field->values[i]);
    CU_ASSERT((writing ? H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data)
                       : H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data)) >= 0);
    for (int64_t i = 0; i < field->cells && !field->is_complex; i++)
        field->values[i] = reals[i];
    free(reals);
}

static void mark_as_matlab(hid_t dataset, const char *class) {
    hid_t type = H5Tcopy(H5T_C_S1), space = H5Screate(H5S_SCALAR);
    H5Tset_size(type, strlen(class));
    hid_t attribute = H5Acreate2(dataset, "MATLAB_class", type, space, H5P_DEFAULT, H5P_DEFAULT);
    CU_ASSERT(H5Awrite(attribute, type, class) >= 0);
    H5Aclose(attribute);
}

static void write_stored(const char *name, const char *path, grid field, bool as_matlab) {
    hid_t file = open_or_create(name);
    const hsize_t shape[] = {field.shape[0], field.shape[1], field.shape[2]};
    hid_t part = field.is_single ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
    hid_t dataset = H5Dcreate2(file, path, field.is_complex ? pair_of(part, as_matlab) : part,
                               H5Screate_simple(field.rank, shape, NULL), H5P_DEFAULT, H5P_DEFAULT,
                               H5P_DEFAULT);
    CU_ASSERT_FATAL(dataset >= 0);
    transfer(dataset, &field, as_matlab, true);
    if (as_matlab)
        mark_as_matlab(dataset, field.is_single ? "single" : "double");
    H5Dclose(dataset);
    H5Fclose(file);
}

void write_grid(const char *file, const char *path, grid field) {
    write_stored(file, path, field, false);
}

void write_matlab_grid(const char *file, const char *path, grid field) {
    write_stored(file, path, reversed(field), true);
}

grid read_grid(const char *file, const char *path) {
    hid_t opened = H5Fopen(file, H5F_ACC_RDONLY, H5P_DEFAULT);
    hid_t dataset = H5Dopen2(opened, path, H5P_DEFAULT);
    CU_ASSERT_FATAL(dataset >= 0);
    hid_t type = H5Dget_type(dataset);
    hsize_t shape[H5S_MAX_RANK] = {0};
    H5Sget_simple_extent_dims(H5Dget_space(dataset), shape, NULL);
    grid field = GRID((int64_t)shape[0], (int64_t)shape[1], (int64_t)shape[2]);
    field.is_complex = H5Tget_class(type) == H5T_COMPOUND;
    field.is_single = H5Tget_size(type) == (field.is_complex ? 2 : 1) * sizeof(float);
    transfer(dataset, &field, false, false);
    H5Dclose(dataset);
    H5Fclose(opened);
    return field;
}

double relative_difference(grid found, grid expected) {
    if (found.rank != expected.rank || memcmp(found.shape, expected.shape, sizeof found.shape) != 0)
        return INFINITY;
    double difference = 0, largest = 0;
    for (int64_t i = 0; i < found.cells; i++) {
        double here = cabs(found.values[i] - expected.values[i]);
        difference = isnan(here) ? INFINITY : fmax(difference, here);
        largest = fmax(largest, cabs(expected.values[i]));
    }
    return difference / largest;
}
