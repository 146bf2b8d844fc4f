/* Small datasets, strings and attributes of a file, read by HDF5 itself. */
#include "reader.h"

#include "attributes.h"
#include "boxes.h"
#include "input_file.h"
#include "stored_strings.h"
#include "text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_READ_ELEMENTS ((int64_t)1 << 31)

struct sluice_input {
    sluice_dataset_info named; /* only its file, path and options */
    hid_t file;
    int read_error; /* the first errno, which fails all later reads too */
};

static sluice_status open_file(sluice_input *input) {
    SLUICE_TRY(input_file_open(input->named.file, &input->file));
    if (attribute_exists(input->file, "sluice_version")) {
        bool fortran = strcmp(attribute_read_text(input->file, "order").text, "fortran") == 0;
        input->named.options.order = fortran ? SLUICE_ORDER_FORTRAN : SLUICE_ORDER_C;
    }
    return SLUICE_OK;
}

sluice_status sluice_input_open(const char *name, const sluice_input_options *options,
                                sluice_input **input) {
    *input = NULL;
    sluice_input *opened = calloc(1, sizeof *opened);
    if (!opened)
        return out_of_memory();
    if (options)
        opened->named.options = *options;
    sluice_status status = input_name_split(name, &opened->named.file, &opened->named.path);
    hdf5_lock();
    if (status == SLUICE_OK)
        status = open_file(opened);
    status = hdf5_unlock_reader(status, opened->named.file);
    if (status == SLUICE_OK)
        *input = opened;
    else
        sluice_input_close(opened);
    return status;
}

void sluice_input_close(sluice_input *input) {
    if (!input)
        return;
    hdf5_lock();
    hdf5_release(&input->file);
    hdf5_unlock();
    sluice_dataset_info_free(&input->named);
    free(input);
}

const char *sluice_input_file(const sluice_input *input) {
    return input->named.file;
}

const char *sluice_input_path(const sluice_input *input) {
    return input->named.path;
}

static void inspect_path(const sluice_input *input, const char *path, inspection *found) {
    sluice_dataset_info which = input->named;
    which.path = (char *)path;
    which.options.allow_complex = false;
    which.options.raw = true;
    inspect(input->file, &which, found);
}

sluice_status sluice_input_check(const sluice_input *input) {
    return input->read_error ? fail_in_system(input->named.file, input->read_error) : SLUICE_OK;
}

static sluice_status end_inspection(sluice_input *input, inspection *found, sluice_status status) {
    hdf5_release(&found->object);
    if (!input->read_error)
        input->read_error = hdf5_system_error();
    int error = input->read_error;
    hdf5_unlock();
    return error ? fail_in_system(input->named.file, error) : status;
}

sluice_object sluice_input_find(sluice_input *input, const char *path) {
    inspection found;
    hdf5_lock();
    inspect_path(input, path, &found);
    if (end_inspection(input, &found, SLUICE_OK) != SLUICE_OK)
        return SLUICE_OBJECT_DATASET; /* so that the caller reads it, and gets the error */
    if (found.missing)
        return SLUICE_OBJECT_NONE;
    return found.plain_group ? SLUICE_OBJECT_GROUP : SLUICE_OBJECT_DATASET;
}

sluice_status sluice_input_describe(sluice_input *input, const char *path, int rank,
                                    sluice_dataset_info *info) {
    *info = (sluice_dataset_info){0};
    SLUICE_TRY(sluice_input_check(input));
    char *name = NULL;
    if (asprintf(&name, "%s:%s", input->named.file, path) < 0)
        return out_of_memory();
    sluice_status status = sluice_dataset_describe(name, rank, &input->named.options, info);
    free(name);
    return status;
}

sluice_status find_numbers(const sluice_input *input, const char *path, int rank,
                           inspection *found) {
    inspect_path(input, path, found);
    if (rank != SLUICE_ANY_RANK && found->info.rank != rank)
        REFUSE(found, "is %d-D, but a %d-D dataset is needed", found->info.rank, rank);
    return found->info.problem[0] ? fail_with_problem(&found->info) : SLUICE_OK;
}

sluice_status fail_to_read(const char *file, const char *path) {
    return sluice_fail(SLUICE_ERROR_INPUT, "cannot read %s:%s (HDF5: %s); copy or write it again",
                       file, path, hdf5_cause());
}

static sluice_status check_for_memory(inspection *found, bool is_image) {
    found->info.problem[0] = '\0'; /* of strings: that they are no numbers */
    inspect_for_memory(found, is_image);
    return found->info.problem[0] ? fail_with_problem(&found->info) : SLUICE_OK;
}

sluice_status check_size_is_stored(sluice_input *input, const char *path) {
    inspection found;
    hdf5_lock();
    sluice_status status = find_numbers(input, path, SLUICE_ANY_RANK, &found);
    if (status == SLUICE_OK)
        status = check_for_memory(&found, true);
    return end_inspection(input, &found, status);
}

sluice_status check_not_withheld(sluice_input *input, const char *path) {
    inspection found;
    hdf5_lock();
    inspect_path(input, path, &found);
    return end_inspection(input, &found,
                          found.is_withheld ? fail_with_problem(&found.info) : SLUICE_OK);
}

static sluice_status read_numbers(inspection *found, sluice_extent *extent, void **values) {
    const sluice_dataset_info *info = &found->info;
    extent->rank = info->rank ? info->rank : 1;
    memcpy(extent->shape, info->shape, info->rank * sizeof info->shape[0]);
    if (shape_elements(extent->rank, extent->shape) > MAX_READ_ELEMENTS)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s:%s has more than 2^31 elements, too many to read at once",
                           info->file, info->path);
    SLUICE_TRY(check_for_memory(found, false));
    void *stored = malloc(most(stored_bytes(extent), 1));
    if (!stored)
        return out_of_memory();
    SCOPED_ID type = hdf5_type_of(extent->type);
    /* MATLAB stores an empty array's lengths in place of its values. */
    if (stored_bytes(extent) > 0 &&
        H5Dread(found->object, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, stored) < 0) {
        free(stored);
        return fail_to_read(info->file, info->path);
    }
    *values = stored;
    if (info->first_axis_fastest && extent->rank > 1) {
        sluice_extent in_file = *extent;
        shape_reverse(in_file.rank, in_file.shape);
        *values = reversed_copy(&in_file, stored);
        free(stored);
    }
    return *values ? SLUICE_OK : out_of_memory();
}

sluice_status sluice_input_read(sluice_input *input, const char *path, int rank, sluice_type type,
                                sluice_extent *extent, void **values) {
    *values = NULL;
    *extent = (sluice_extent){type, 1, {1}};
    inspection found;
    hdf5_lock();
    sluice_status status = find_numbers(input, path, rank, &found);
    if (status == SLUICE_OK)
        status = read_numbers(&found, extent, values);
    status = end_inspection(input, &found, status);
    if (status != SLUICE_OK) {
        free(*values);
        *values = NULL;
    }
    return status;
}

static sluice_status read_strings(inspection *found, char ***strings, int64_t *count) {
    sluice_dataset_info *info = &found->info;
    if (H5Iget_type(found->object) != H5I_DATASET)
        return fail_with_problem(info);
    bool is_in_file = strcmp(info->layout, "virtual") != 0 && strcmp(info->layout, "external") != 0;
    if (is_in_file)
        SLUICE_TRY(check_for_memory(found, false));
    *strings = is_in_file ? strings_read(found->object) : NULL;
    if (!*strings)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s:%s (%s, %s) cannot be read as strings; store them in this file, as "
                           "h5py does",
                           info->file, info->path, info->stored_type, info->layout);
    *count = hdf5_element_count(found->object);
    return SLUICE_OK;
}

sluice_status sluice_input_read_strings(sluice_input *input, const char *path, char ***strings,
                                        int64_t *count) {
    *strings = NULL;
    *count = 0;
    inspection found;
    hdf5_lock();
    inspect_path(input, path, &found);
    sluice_status status = read_strings(&found, strings, count);
    status = end_inspection(input, &found, status);
    if (status != SLUICE_OK) {
        free(*strings);
        *strings = NULL;
    }
    return status;
}

bool sluice_input_has_attribute(sluice_input *input, const char *path, const char *name) {
    inspection found;
    hdf5_lock();
    inspect_path(input, path, &found);
    bool exists = found.object >= 0 && attribute_exists(found.object, name);
    return end_inspection(input, &found, SLUICE_OK) != SLUICE_OK || exists; /* as for an object */
}

typedef struct {
    const char *name;
    char **text; /* or NULL, for numbers: */
    sluice_type type;
    int64_t count;
    void *values;
} wanted_attribute;

static sluice_status read_attribute(const inspection *found, const wanted_attribute *wanted) {
    const sluice_dataset_info *info = &found->info;
    if (found->object < 0)
        return fail_with_problem(info);
    if (!attribute_exists(found->object, wanted->name))
        return sluice_fail(SLUICE_ERROR_INPUT, "%s:%s has no attribute %s", info->file, info->path,
                           wanted->name);
    SCOPED_ID attribute = H5Aopen(found->object, wanted->name, H5P_DEFAULT);
    SCOPED_ID type = hdf5_type_of(wanted->type);
    bool fits = hdf5_element_count(attribute) == wanted->count;
    char **strings = fits && wanted->text ? strings_read(attribute) : NULL;
    if (strings) {
        *wanted->text = strdup(strings[0]);
        free(strings);
        return *wanted->text ? SLUICE_OK : out_of_memory();
    }
    if (fits && !wanted->text && H5Aread(attribute, type, wanted->values) >= 0)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT, "the attribute %s of %s:%s must be %" PRId64 " %s%s",
                       wanted->name, info->file, info->path, wanted->count,
                       wanted->text ? "string" : "number", wanted->count == 1 ? "" : "s");
}

static sluice_status get_attribute(sluice_input *input, const char *path,
                                   const wanted_attribute *wanted) {
    inspection found;
    hdf5_lock();
    inspect_path(input, path, &found);
    sluice_status status = end_inspection(input, &found, read_attribute(&found, wanted));
    if (status != SLUICE_OK && wanted->text) {
        free(*wanted->text);
        *wanted->text = NULL;
    }
    return status;
}

sluice_status sluice_input_get_text(sluice_input *input, const char *path, const char *name,
                                    char **text) {
    *text = NULL;
    return get_attribute(input, path, &(wanted_attribute){.name = name, .text = text, .count = 1});
}

sluice_status sluice_input_get_integers(sluice_input *input, const char *path, const char *name,
                                        int64_t *values, int64_t count) {
    return get_attribute(input, path, &(wanted_attribute){name, NULL, SLUICE_I64, count, values});
}

sluice_status sluice_input_get_reals(sluice_input *input, const char *path, const char *name,
                                     double *values, int64_t count) {
    return get_attribute(input, path, &(wanted_attribute){name, NULL, SLUICE_F64, count, values});
}
