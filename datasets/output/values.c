/* What an output takes from host memory in one call: small datasets, strings and attributes. */
#include "attributes.h"
#include "boxes.h"
#include "objects.h"
#include "text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* An attribute holds under 64 KiB. A string has a reference, a header and padding besides. */
enum { MAX_LISTED = 4096, STRING_OVERHEAD = 64 };

sluice_status sluice_output_write(sluice_output *output, const char *dataset,
                                  const sluice_extent *extent, const void *values) {
    if (!output_is_edited_here(output))
        return SLUICE_OK;
    new_dataset added = {.path = dataset, .values = values};
    SLUICE_TRY(stored_extent(output, dataset, extent, &added.extent));
    void *reversed = NULL;
    if (output->order == SLUICE_ORDER_FORTRAN && extent->rank > 1) {
        added.values = reversed = reversed_copy(extent, values);
        if (!reversed)
            return out_of_memory();
    }
    sluice_status status = output_edit(output, stored_bytes(extent), add_dataset, &added);
    free(reversed);
    return status;
}

sluice_status sluice_output_write_strings(sluice_output *output, const char *dataset,
                                          const char *const *strings, int64_t count) {
    if (!output_is_edited_here(output))
        return SLUICE_OK;
    new_dataset added = {.path = dataset, .values = (const void *)strings, .of_strings = true};
    SLUICE_TRY(
        stored_extent(output, dataset, &(sluice_extent){SLUICE_U8, 1, {count}}, &added.extent));
    int64_t bytes = 0;
    for (int64_t i = 0; i < count; i++)
        bytes += (int64_t)strlen(strings[i]) + STRING_OVERHEAD;
    return output_edit(output, bytes, add_dataset, &added);
}

typedef struct {
    const char *path, *name;
    const char *text; /* or NULL, for numbers: */
    sluice_type type;
    int64_t count;
    const void *values;
} new_attribute;

static sluice_status add_attribute(sluice_output *output, hid_t file, void *data) {
    const new_attribute *added = data;
    SCOPED_ID object = H5Oopen(file, added->path, H5P_DEFAULT);
    if (object < 0)
        SLUICE_TRY(create_group(output, file, added->path, &object));
    SCOPED_ID type = hdf5_type_of(added->type);
    bool written = added->text
                       ? attribute_write_text(object, added->name, added->text)
                       : attribute_write(object, added->name, type, added->count, added->values);
    return written ? SLUICE_OK : output_fail_in_hdf5(output);
}

sluice_status sluice_output_set_text(sluice_output *output, const char *path, const char *name,
                                     const char *text) {
    new_attribute added = {.path = path, .name = name, .text = text};
    return output_edit(output, (int64_t)strlen(text), add_attribute, &added);
}

sluice_status sluice_output_set_integer(sluice_output *output, const char *path, const char *name,
                                        int64_t value) {
    new_attribute added = {path, name, NULL, SLUICE_I64, SCALAR, &value};
    return output_edit(output, 0, add_attribute, &added);
}

sluice_status sluice_output_set_real(sluice_output *output, const char *path, const char *name,
                                     double value) {
    new_attribute added = {path, name, NULL, SLUICE_F64, SCALAR, &value};
    return output_edit(output, 0, add_attribute, &added);
}

sluice_status sluice_output_set_integers(sluice_output *output, const char *path, const char *name,
                                         const int64_t *values, int64_t count) {
    if (count < 0 || count > MAX_LISTED)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "the attribute %s of %s:%s cannot hold %" PRId64
                           " numbers; write more than %d as a dataset",
                           name, output->path, path, count, MAX_LISTED);
    new_attribute added = {path, name, NULL, SLUICE_I64, count, values};
    return output_edit(output, 0, add_attribute, &added);
}

sluice_status sluice_output_write_list(sluice_output *output, const char *dataset, sluice_type type,
                                       int64_t count, const void *values) {
    return sluice_output_write(output, dataset, &(sluice_extent){type, 1, {count}}, values);
}
