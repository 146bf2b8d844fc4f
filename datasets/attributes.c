#include "attributes.h"

#include "stored_strings.h"
#include "text.h"

#include <stdlib.h>

bool attribute_exists(hid_t object, const char *name) {
    return H5Aexists(object, name) > 0;
}

attribute_text attribute_read_text(hid_t object, const char *name) {
    attribute_text result = {""};
    if (!attribute_exists(object, name))
        return result;
    SCOPED_ID attribute = H5Aopen(object, name, H5P_DEFAULT);
    char **strings = hdf5_element_count(attribute) == 1 ? strings_read(attribute) : NULL;
    if (strings)
        APPEND(result.text, "%s", strings[0]);
    free(strings);
    return result;
}

int64_t attribute_read_numbers(hid_t object, const char *name, double *values, int64_t capacity) {
    if (!attribute_exists(object, name))
        return 0;
    SCOPED_ID attribute = H5Aopen(object, name, H5P_DEFAULT);
    int64_t count = hdf5_element_count(attribute);
    if (count > capacity)
        return count;
    return count > 0 && H5Aread(attribute, H5T_NATIVE_DOUBLE, values) >= 0 ? count : 0;
}

bool attribute_write(hid_t object, const char *name, hid_t type, int64_t count,
                     const void *values) {
    hsize_t length = count;
    SCOPED_ID space = count == SCALAR ? H5Screate(H5S_SCALAR) : H5Screate_simple(1, &length, NULL);
    if (attribute_exists(object, name))
        H5Adelete(object, name);
    SCOPED_ID attribute = H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    return attribute >= 0 && (count == 0 || H5Awrite(attribute, type, values) >= 0);
}

bool attribute_write_text(hid_t object, const char *name, const char *text) {
    SCOPED_ID type = string_type();
    return attribute_write(object, name, type, SCALAR, (const void *)&text);
}
