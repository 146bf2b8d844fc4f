/* Inputs written, and results read, with HDF5 alone. */
#ifndef TESTS_MATRICES_H
#define TESTS_MATRICES_H

#include <hdf5.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *file;
    int64_t rows, columns;
    const char *path;     /* NULL: "/M" */
    hid_t type;           /* 0: f64 */
    hsize_t chunk;        /* the edge of its deflated chunks; 0: contiguous */
    int filter;           /* recorded for the chunks, whether or not it is installed */
    bool unwritten;       /* reads as zeros, and takes no room */
    bool is_vector;       /* with one axis, and `columns` 1 */
    const double *values; /* row-major, in place of the integers */
} matrix_recipe;

/* For writing. The caller closes it. */
hid_t open_or_create(const char *file);

/* Adds a dataset of small integers, different on each call, so that products are exact. */
#define WRITE_MATRIX(...) write_matrix((matrix_recipe){.file = __VA_ARGS__})
void write_matrix(matrix_recipe recipe);

/* Writes `file`, whose /M is an external link to that of `target`. */
void write_external_link(const char *file, const char *target);

/* Writes long.h5, for a command that computes and writes for far longer than any test waits. */
void write_long_input(void);
#define LONG_COMMAND "sluice gemm long.h5 long.h5 --trans-b --tile 64 --host-memory 8M -o c.h5"

typedef struct {
    int64_t rows, columns;
    size_t element_bytes; /* as stored */
    double *values;       /* row-major; the caller frees it */
} matrix;

/* A vector is one column. */
matrix read_matrix(const char *file, const char *path);

/* A root attribute. The text lasts until the next call. */
const char *read_text_attribute(const char *file, const char *name);
int64_t read_integer_attribute(const char *file, const char *name);

#endif
