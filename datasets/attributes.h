/* Small HDF5 attributes. One that is missing, or of another kind, reads as absent. */
#ifndef DATASETS_ATTRIBUTES_H
#define DATASETS_ATTRIBUTES_H

#include "hdf5_access.h"

bool attribute_exists(hid_t object, const char *name);

typedef struct {
    char text[64];
} attribute_text;

/* The start of a string of fixed or variable length, or "". */
attribute_text attribute_read_text(hid_t object, const char *name);

/* Returns how many numbers it holds, and reads them only if that is at most `capacity`. */
int64_t attribute_read_numbers(hid_t object, const char *name, double *values, int64_t capacity);

/* These replace one of that name. `count` is the length of a list, or SCALAR. */
enum { SCALAR = -1 };
bool attribute_write(hid_t object, const char *name, hid_t type, int64_t count, const void *values);
bool attribute_write_text(hid_t object, const char *name, const char *text);

#endif
