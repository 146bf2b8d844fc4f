#include "stored_strings.h"

#include "text.h"

#include <sizes.h>
#include <stdlib.h>

hid_t string_type(void) {
    hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, H5T_VARIABLE);
    H5Tset_cset(type, H5T_CSET_UTF8);
    return type;
}

static bool read_all(hid_t holder, hid_t type, void *values) {
    if (H5Iget_type(holder) == H5I_ATTR)
        return H5Aread(holder, type, values) >= 0;
    return H5Dread(holder, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0;
}

static char **read_variable(hid_t holder, hid_t type, char **strings, int64_t count) {
    bool read = count == 0 || read_all(holder, type, (void *)strings);
    char **copies =
        read ? hdf5_check_memory(strings_copy((const char *const *)strings, count)) : NULL;
    for (int64_t i = 0; read && i < count; i++)
        H5free_memory(strings[i]);
    return copies;
}

static char **read_fixed(hid_t holder, hid_t type, char **strings, int64_t count) {
    size_t size = H5Tget_size(type) + 1;
    SCOPED_ID terminated = H5Tcopy(type);
    H5Tset_size(terminated, size);
    H5Tset_strpad(terminated, H5T_STR_NULLTERM);
    char *text = hdf5_check_memory(calloc(count + 1, size));
    bool read = text && (count == 0 || read_all(holder, terminated, text));
    for (int64_t i = 0; read && i < count; i++)
        strings[i] = text + i * size;
    char **copies =
        read ? hdf5_check_memory(strings_copy((const char *const *)strings, count)) : NULL;
    free(text);
    return copies;
}

char **strings_read(hid_t holder) {
    SCOPED_ID type = H5Iget_type(holder) == H5I_ATTR ? H5Aget_type(holder) : H5Dget_type(holder);
    int64_t count = hdf5_element_count(holder);
    if (H5Tget_class(type) != H5T_STRING || count < 0 ||
        count > GIB / (int64_t)(H5Tget_size(type) + sizeof(char *)))
        return NULL;
    char **strings = hdf5_check_memory(calloc(count + 1, sizeof *strings)), **copies = NULL;
    if (strings)
        copies = H5Tis_variable_str(type) > 0 ? read_variable(holder, type, strings, count)
                                              : read_fixed(holder, type, strings, count);
    free(strings);
    return copies;
}
