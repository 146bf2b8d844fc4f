/* The one way into HDF5. Every function in this folder that takes or makes a hid_t is called with
 * the lock held, unless it says that it takes it. */
#ifndef DATASETS_HDF5_ACCESS_H
#define DATASETS_HDF5_ACCESS_H

#include <hdf5.h>
#include <sluice/array.h>

/* While the lock is held, HDF5 prints nothing. */
void hdf5_lock(void);
void hdf5_unlock(void);

/* The errno of the first read, write or close that has failed since the lock was taken, or 0. */
int hdf5_system_error(void);

/* Returns its argument. NULL counts as such an error. */
void *hdf5_check_memory(void *allocated);

/* Unlocks, and returns `status` unless there is such an error. It takes the place of whatever was
 * concluded, since what could not be read looks damaged or absent. */
sluice_status hdf5_unlock_reader(sluice_status status, const char *name);
sluice_status fail_in_system(const char *name, int error);

/* HDF5's own words for the root of its latest failure. */
const char *hdf5_cause(void);

/* An identifier that is closed at the end of its scope, if it is valid. */
#define SCOPED_ID __attribute__((cleanup(hdf5_release))) hid_t
void hdf5_release(const hid_t *id);

/* A file access list: one descriptor, and no file locks. */
hid_t hdf5_file_access(void);

/* Closes a file that was written, and says whether all of it got out. */
bool hdf5_close_written(hid_t file);

/* The open file that holds `object`; behind an external link, not the one that was named. */
typedef struct {
    int descriptor; /* HDF5's own, open as long as the object is */
    int64_t bytes, user_block;
} hdf5_container;
bool hdf5_container_of(hid_t object, hdf5_container *container);

/* Of a dataset or an attribute. */
int64_t hdf5_element_count(hid_t holder);

/* A new identifier. Complex types are laid out as h5py stores them. */
hid_t hdf5_type_of(sluice_type type);

/* Of the members of a compound that is a complex number. */
typedef struct {
    const char *real, *imaginary;
} complex_names;
extern const complex_names h5py_complex_names;

/* The caller closes it. */
hid_t hdf5_complex_of(hid_t part, const complex_names *names);

#endif
