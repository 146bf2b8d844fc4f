/* Input files and reference values, made with plain HDF5 calls in a temporary folder. */
#ifndef TESTS_DATASETS_FIXTURES_H
#define TESTS_DATASETS_FIXTURES_H

#include "harness.h"

#include <hdf5.h>
#include <sluice/datasets.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Makes it the working directory. It is removed at exit. */
void enter_temporary_folder(void);

typedef struct {
    const char *path; /* NULL: "/x" */
    hid_t type;       /* 0: f64 */
    bool unwritten;
    int rank;
    hsize_t shape[SLUICE_MAX_RANK + 1];
    hsize_t limits[SLUICE_MAX_RANK]; /* zeros: the shape */
    hsize_t chunk[SLUICE_MAX_RANK];  /* zeros: not chunked */
    const char *filters;  /* in order: d deflate, s shuffle, f fletcher32, o scale-offset */
    hid_t creation;       /* further properties, or 0; it is closed */
    const double *values; /* NULL: seeded integers from 0 to 100 */
} fixture;

/* Replaces the file. The caller closes it. */
hid_t file_create(const char *name);
hid_t file_create_as(const char *name, hsize_t user_block, bool latest_format);

void file_add(hid_t file, const fixture *dataset);

/* A file with this one dataset. */
void file_write(const char *name, const fixture *dataset);

void set_text(hid_t file, const char *path, const char *name, const char *text);
void set_numbers(hid_t file, const char *path, const char *name, hsize_t count,
                 const double *values);

/* The dataset as H5Dread() gives it, for the caller to free. */
double *reference_values(const char *name, const char *path);

void write_bytes(const char *name, int64_t offset, const void *bytes, size_t count);
int64_t file_size(const char *name);

/* How many names match a shell pattern. */
size_t count_files(const char *pattern);

#endif
