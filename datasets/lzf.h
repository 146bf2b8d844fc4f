/* LZF, which h5py writes and HDF5 lacks. liblzf is loaded when it is first needed, so that Sluice
 * builds, and a copy of it runs, on a host without that library. */
#ifndef DATASETS_LZF_H
#define DATASETS_LZF_H

#include "hdf5_access.h"

enum { FILTER_LZF = 32000 };

/* Whether liblzf is installed. Needs no lock. */
bool lzf_is_available(void);

/* Returns the decoded length, or 0 if the data is damaged or does not fit. Needs no lock. */
int64_t lzf_decode(const void *data, int64_t bytes, void *decoded, int64_t capacity);

/* Lets H5Dread() decode LZF too, unless the program or a plugin has seen to that. */
void lzf_register_with_hdf5(void);

#endif
