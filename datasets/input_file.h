/* Names of inputs, and opening their files. */
#ifndef DATASETS_INPUT_FILE_H
#define DATASETS_INPUT_FILE_H

#include "hdf5_access.h"

/* Splits FILE[:/path] into two strings for the caller to free, even after a failure. The path
 * starts with a slash, and is "/" for a bare file. */
sluice_status input_name_split(const char *name, char **file, char **path);

/* Opens it to read, or says what it is instead of a sound HDF5 file. */
sluice_status input_file_open(const char *name, hid_t *file);

#endif
