#include "attributes.h"

#include "text.h"

bool attribute_exists(hid_t object, const char *name) {
    return H5Aexists(object, name) > 0;
}

static int64_t element_count(hid_t attribute) {
    SCOPED_ID space = H5Aget_space(attribute);
    return H5Sget_simple_extent_npoints(space);
}

attribute_text attribute_read_text(hid_t object, const char *name) {
    attribute_text result = {""};
    if (!attribute_exists(object, name))
        return result;
    SCOPED_ID attribute = H5Aopen(object, name, H5P_DEFAULT);
    SCOPED_ID type = H5Aget_type(attribute);
    if (H5Tget_class(type) != H5T_STRING || element_count(attribute) != 1)
        return result;
    if (H5Tis_variable_str(type) > 0) {
        char *text = NULL;
        if (H5Aread(attribute, type, (void *)&text) >= 0 && text)
            APPEND(result.text, "%s", text);
        H5free_memory(text);
        return result;
    }
    SCOPED_ID terminated = H5Tcopy(type);
    H5Tset_size(terminated, sizeof result.text);
    H5Tset_strpad(terminated, H5T_STR_NULLTERM);
    H5Aread(attribute, terminated, result.text);
    result.text[sizeof result.text - 1] = '\0';
    return result;
}

int64_t attribute_read_numbers(hid_t object, const char *name, double *values, int64_t capacity) {
    if (!attribute_exists(object, name))
        return 0;
    SCOPED_ID attribute = H5Aopen(object, name, H5P_DEFAULT);
    int64_t count = element_count(attribute);
    if (count > capacity)
        return count;
    return count > 0 && H5Aread(attribute, H5T_NATIVE_DOUBLE, values) >= 0 ? count : 0;
}

bool attribute_write_scalar(hid_t object, const char *name, hid_t type, const void *value) {
    SCOPED_ID space = H5Screate(H5S_SCALAR);
    SCOPED_ID attribute = H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    return attribute >= 0 && H5Awrite(attribute, type, value) >= 0;
}

bool attribute_write_text(hid_t object, const char *name, const char *text) {
    SCOPED_ID type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, H5T_VARIABLE);
    H5Tset_cset(type, H5T_CSET_UTF8);
    return attribute_write_scalar(object, name, type, (const void *)&text);
}
