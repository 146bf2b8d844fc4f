#include "hdf5_access.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static bool started, close_failed;
static H5E_auto2_t callers_handler;
static void *callers_data;
static char cause[200];
static int system_error;

static herr_t keep_innermost(unsigned depth, const H5E_error2_t *error, void *unused) {
    (void)unused;
    const char *words = error->desc ? error->desc : "no reason given";
    /* HDF5 gives the number only in its text, among addresses and the time of day. */
    const char *number = error->maj_num == H5E_IO ? strstr(words, ", errno = ") : NULL;
    if (number && !system_error)
        system_error = (int)strtol(strchr(number, '=') + 1, NULL, 10);
    close_failed |= number && error->min_num == H5E_CANTCLOSEFILE;
    if (depth == 0)
        snprintf(cause, sizeof cause, "%s", system_error ? strerror(system_error) : words);
    return 0;
}

static herr_t remember_cause(hid_t stack, void *unused) {
    return H5Ewalk2(stack, H5E_WALK_UPWARD, keep_innermost, unused);
}

/* Stands in for HDF5's own exit handler, which crashes on a file whose close has failed. */
static void close_library(void) {
    pthread_mutex_lock(&mutex);
    if (!close_failed) {
        H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
        H5close();
    }
    pthread_mutex_unlock(&mutex);
}

void hdf5_lock(void) {
    pthread_mutex_lock(&mutex);
    if (!started && H5dont_atexit() >= 0)
        atexit(close_library);
    started = true;
    system_error = 0;
    H5Eget_auto2(H5E_DEFAULT, &callers_handler, &callers_data);
    H5Eset_auto2(H5E_DEFAULT, remember_cause, NULL);
}

void hdf5_unlock(void) {
    /* A thread that ends with errors on its stack leaks them. */
    H5Eclear2(H5E_DEFAULT);
    H5Eset_auto2(H5E_DEFAULT, callers_handler, callers_data);
    pthread_mutex_unlock(&mutex);
}

sluice_status hdf5_unlock_reader(sluice_status status, const char *name) {
    int error = system_error;
    hdf5_unlock();
    return error ? fail_in_system(name, error) : status;
}

sluice_status fail_in_system(const char *name, int error) {
    return sluice_fail(error == ENOMEM ? SLUICE_ERROR_MEMORY : SLUICE_ERROR_IO,
                       "cannot read %s: %s", name, strerror(error));
}

void *hdf5_check_memory(void *allocated) {
    if (!allocated && !system_error)
        system_error = ENOMEM;
    return allocated;
}

int hdf5_system_error(void) {
    return system_error;
}

const char *hdf5_cause(void) {
    return cause;
}

void hdf5_release(const hid_t *id) {
    if (*id > 0)
        H5Idec_ref(*id);
}

hid_t hdf5_file_access(void) {
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_sec2(access);
    /* Many NFS and cluster mounts refuse flock, and no file here is shared with a writer. */
    H5Pset_file_locking(access, false, true);
    return access;
}

bool hdf5_close_written(hid_t file) {
    bool closed = H5Fclose(file) >= 0;
    close_failed |= !closed;
    return closed;
}

bool hdf5_container_of(hid_t object, hdf5_container *container) {
    SCOPED_ID file = H5Iget_file_id(object);
    SCOPED_ID creation = H5Fget_create_plist(file);
    void *handle = NULL;
    hsize_t user_block = 0;
    struct stat status;
    if (H5Fget_vfd_handle(file, H5P_DEFAULT, &handle) < 0 ||
        H5Pget_userblock(creation, &user_block) < 0 || fstat(*(int *)handle, &status) != 0)
        return false;
    *container = (hdf5_container){*(int *)handle, status.st_size, (int64_t)user_block};
    return true;
}

int64_t hdf5_element_count(hid_t holder) {
    SCOPED_ID space = H5Iget_type(holder) == H5I_ATTR ? H5Aget_space(holder) : H5Dget_space(holder);
    return H5Sget_simple_extent_npoints(space);
}

const complex_names h5py_complex_names = {"r", "i"};

hid_t hdf5_complex_of(hid_t part, const complex_names *names) {
    size_t size = H5Tget_size(part);
    hid_t pair = H5Tcreate(H5T_COMPOUND, 2 * size);
    H5Tinsert(pair, names->real, 0, part);
    H5Tinsert(pair, names->imaginary, size, part);
    return pair;
}

hid_t hdf5_type_of(sluice_type type) {
    switch (type) {
    case SLUICE_F32:
        return H5Tcopy(H5T_NATIVE_FLOAT);
    case SLUICE_F64:
        return H5Tcopy(H5T_NATIVE_DOUBLE);
    case SLUICE_C64:
        return hdf5_complex_of(H5T_NATIVE_FLOAT, &h5py_complex_names);
    case SLUICE_C128:
        return hdf5_complex_of(H5T_NATIVE_DOUBLE, &h5py_complex_names);
    case SLUICE_U8:
        return H5Tcopy(H5T_NATIVE_UINT8);
    case SLUICE_I32:
        return H5Tcopy(H5T_NATIVE_INT32);
    case SLUICE_I64:
        return H5Tcopy(H5T_NATIVE_INT64);
    }
    return H5I_INVALID_HID;
}
