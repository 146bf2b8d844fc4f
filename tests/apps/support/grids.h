/* Real and complex grids, written and read with HDF5 alone. */
#ifndef TESTS_GRIDS_H
#define TESTS_GRIDS_H

#include <complex.h>
#include <stdbool.h>
#include <stdint.h>

/* Row-major. Its values last until the program ends. */
typedef struct {
    int rank;
    bool is_complex, is_single; /* in the file */
    int64_t shape[3];           /* 1 past the rank */
    int64_t cells;
    double complex *values;
} grid;

/* Zeros. The rank is the number of lengths. */
#define GRID(...) grid_of((const int64_t[4]){__VA_ARGS__})
grid grid_of(const int64_t *lengths);

/* Fills it with seeded values between `low` and `high` that f32 holds, and returns it. */
grid randomised(grid field, double low, double high);

/* With its axes in reverse, as a column-major program stores it. */
grid reversed(grid field);

void grid_index(const grid *field, int64_t cell, int64_t *index);
int64_t grid_stride(const grid *field, int axis);

/* Adds a dataset to a new or an existing file. */
void write_grid(const char *file, const char *path, grid field);
void write_matlab_grid(const char *file, const char *path, grid field);

grid read_grid(const char *file, const char *path);

/* The largest, over the largest value expected. Infinite for a NaN or another shape. */
double relative_difference(grid found, grid expected);

#endif
