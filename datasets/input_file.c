#include "input_file.h"

#include "text.h"

#include <cannot_open.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The longest start of `name` that ends at a colon or at its end, and that exists. Failing that,
 * the file is reported as missing, under the name that is left before the last ":/". */
static size_t file_name_length(char *name) {
    size_t whole = strlen(name), guess = whole;
    for (size_t length = whole; length > 0; length--) {
        char after = name[length];
        if (after != ':' && after != '\0')
            continue;
        name[length] = '\0';
        bool exists = access(name, F_OK) == 0;
        name[length] = after;
        if (exists)
            return length;
        if (guess == whole && after == ':' && name[length + 1] == '/')
            guess = length;
    }
    return guess;
}

sluice_status input_name_split(const char *name, char **file, char **path) {
    *file = strdup(name);
    *path = calloc(strlen(name) + 2, 1);
    if (!*file || !*path)
        return out_of_memory();
    size_t length = file_name_length(*file);
    (*file)[length] = '\0';
    const char *rest = name[length] ? name + length + 1 : "";
    text_append(*path, strlen(name) + 2, "/%s", rest + strspn(rest, "/"));
    for (size_t end = strlen(*path); end > 1 && (*path)[end - 1] == '/'; end--)
        (*path)[end - 1] = '\0';
    return SLUICE_OK;
}

/* Other formats that are given by mistake, by their first bytes. */
static const struct {
    const char *start, *verdict;
} other_formats[] = {
    {"CDF", "is a classic netCDF-3 file, not netCDF-4; convert it with: nccopy -k nc4 IN OUT"},
    {"MATLAB 5.0", "is a MATLAB v5 to v7 file, which is not HDF5; save it with -v7.3"},
    {"\x93NUMPY", "is a NumPy .npy file, not HDF5; write the array with h5py"},
    {"\x1f\x8b", "is a gzip file, not HDF5; if it holds an HDF5 file, unpack it with gunzip"},
    {"\x0e\x03\x13\x01", "is an HDF4 file, not HDF5; convert it with h4toh5"},
};

static sluice_status explain_refusal(const char *name, const char *start) {
    if (has_ending(name, ".nii") || has_ending(name, ".nii.gz"))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s is named as an image, and is not HDF5; give an HDF5 file here, such "
                           "as sluice import or another command writes",
                           name);
    for (size_t i = 0; i < sizeof other_formats / sizeof other_formats[0]; i++)
        if (strncmp(start, other_formats[i].start, strlen(other_formats[i].start)) == 0)
            return sluice_fail(SLUICE_ERROR_INPUT, "%s %s", name, other_formats[i].verdict);
    const char *cause = hdf5_cause();
    bool starts_as_hdf5 = strncmp(start, "\x89HDF", 4) == 0 || strncmp(start, "MATLAB 7", 8) == 0;
    if (strstr(cause, "signature not found") && !starts_as_hdf5)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s is not an HDF5 file; give an HDF5, MATLAB v7.3 or netCDF-4 file",
                           name);
    if (strstr(cause, "already open"))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s is open for writing (HDF5: %s); close it there first", name, cause);
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "%s is truncated or damaged (HDF5: %s); copy or write it again", name,
                       cause);
}

/* Done before HDF5 sees the name, which would wait for ever on a pipe. */
static sluice_status read_start(const char *name, char *start, size_t bytes) {
    struct stat status;
    if (stat(name, &status) != 0)
        return cannot_open(name);
    if (!S_ISREG(status.st_mode))
        return sluice_fail(SLUICE_ERROR_INPUT, "%s is %s; name an HDF5 file", name,
                           S_ISDIR(status.st_mode) ? "a directory" : "not a regular file");
    if (status.st_size == 0)
        return sluice_fail(SLUICE_ERROR_INPUT, "%s is empty; copy or write it again", name);
    int descriptor = open(name, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return cannot_open(name);
    int error = read(descriptor, start, bytes) < 0 ? errno : 0;
    close(descriptor);
    return error ? fail_in_system(name, error) : SLUICE_OK;
}

sluice_status input_file_open(const char *name, hid_t *file) {
    char start[16] = "";
    SLUICE_TRY(read_start(name, start, sizeof start - 1));
    SCOPED_ID access = hdf5_file_access();
    *file = H5Fopen(name, H5F_ACC_RDONLY, access);
    return *file >= 0 ? SLUICE_OK : explain_refusal(name, start);
}
