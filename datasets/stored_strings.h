/* Strings in HDF5 datasets and attributes. */
#ifndef DATASETS_STORED_STRINGS_H
#define DATASETS_STORED_STRINGS_H

#include "hdf5_access.h"

/* UTF-8 of variable length, as h5py stores text. The caller closes it. */
hid_t string_type(void);

/* All the strings of a dataset or an attribute, as from strings_copy(). NULL if it holds something
 * else, is too large or cannot be read. */
char **strings_read(hid_t holder);

#endif
