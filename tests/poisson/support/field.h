/* Row-major doubles as a caller might hold them: in any real type and order, among ghost cells. */
#ifndef TESTS_POISSON_FIELD_H
#define TESTS_POISSON_FIELD_H

#include "kernels/memory.h"

typedef enum { PLAN_ORDER, REVERSED_ORDER, ROTATED_ORDER } axis_order;

typedef struct {
    axis_order order;
    int ghosts; /* on each face */
    int gaps;   /* between neighbours on the fastest axis, as in a field of vectors */
    memory_kind memory;
} layout;

typedef struct {
    sluice_extent extent;
    int64_t strides[3];
    int64_t cells;
    int64_t first, bytes; /* the first cell's offset in bytes, and the size with the ghost cells */
} field;

field field_of(sluice_extent extent, bool first_axis_fastest, layout arrangement);

/* Fills `memory` with `filler`, and then the cells with `values` unless those are NULL. */
void field_write(const field *shape, char *memory, int filler, const double *values);

/* Of f32 or f64. Gives the values, which the caller frees, and leaves `filler` in their place. */
double *field_take(const field *shape, char *memory, int filler);

#endif
