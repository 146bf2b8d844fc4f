/* A dense, row-major grid in host memory, read and written in runs of doubles whatever its type. */
#ifndef BENCH_GRID_FIELD_H
#define BENCH_GRID_FIELD_H

#include <sluice/array.h>

/* Cells in a run: few enough for a thread's stack and its cache. */
enum { RUN = 512 };

typedef struct {
    sluice_extent extent; /* of rank 0 if there is no such field */
    void *data;
} field;

/* Any grid as three axes. A 2-D grid lacks the middle one, and a 1-D grid the slow one too. */
enum { SLOW, MIDDLE, FAST, AXIS_COUNT };

/* Its place among the extent's axes, or -1. */
int extent_axis(const sluice_extent *extent, int axis);

/* 1 along an axis that it lacks. */
int64_t extent_edge(const sluice_extent *extent, int axis);

int64_t extent_cells(const sluice_extent *extent);
int64_t extent_bytes(const sluice_extent *extent);
double extent_epsilon(const sluice_extent *extent);

/* Cells that follow each other along the fast axis. */
typedef struct {
    int64_t at[AXIS_COUNT]; /* of its first cell */
    int64_t first, cells;   /* in memory */
} grid_run;

/* The runs cover the grid in the order of its memory. */
int64_t extent_run_count(const sluice_extent *extent);
grid_run extent_run(const sluice_extent *extent, int64_t index);

/* A complex cell is two numbers. The result is `spare`, or the field's own memory. */
const double *field_read(const field *source, int64_t first, int64_t cells, double *spare);
void field_write(const field *target, int64_t first, int64_t cells, const double *values);

#endif
