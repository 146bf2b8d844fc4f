/* A world lies in planes across the longer of z and y, so that a slab is one run of memory and a
 * wavefront has far to go. Each part is a scratch array of (plane, field, row, x). Both gcc and
 * nvcc compile this. */
#ifndef TISSUE_LAYOUT_H
#define TISSUE_LAYOUT_H

#include "patch.h"

typedef enum {
    CHEMICAL_PART, /* f32, with CHEMICALS fields */
    MATRIX_PART,   /* f32, with MATRIX_LEVELS */
    STRESS_PART,   /* f32, with one */
    WORD_PART,     /* i32, with one */
    PARTS
} world_part;

enum { PATCH_BYTES = sizeof(patch) };

typedef struct {
    int64_t planes, rows, columns;
    bool planes_along_y; /* and rows along z; otherwise the reverse */
} layout;

ON_BOTH layout layout_of(const int64_t shape[AXES]) {
    bool along_y = shape[Y] > shape[Z];
    layout made = {shape[along_y ? Y : Z], shape[along_y ? Z : Y], shape[X], along_y};
    return made;
}

/* The row-major index in (z, y, x), which keys random numbers. */
ON_BOTH int64_t patch_index(const layout *shape, int64_t plane, int64_t row, int64_t x) {
    int64_t line = shape->planes_along_y ? row * shape->planes + plane : plane * shape->rows + row;
    return line * shape->columns + x;
}

#endif
