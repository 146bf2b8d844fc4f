/* The order of the blocks of C, as strips: parts of one row or one column of blocks. */
#ifndef SLUICE_GEMM_ORDER_H
#define SLUICE_GEMM_ORDER_H

#include "../work.h"

typedef struct {
    sluice_block_order order;
    bool is_triangle;          /* the lower one, by rows of square blocks */
    int64_t size[2], count[2]; /* of blocks, by ROWS and COLUMNS */
    int64_t begun[2];

    /* The current strip is line begun[axis] - 1, and has the first `length` blocks of that line. */
    int axis;
    int64_t length;
} strips;

static inline strips strips_of(sluice_block_order order, const int64_t *shape, const int64_t *size,
                               bool is_triangle) {
    strips walk = {.order = order, .is_triangle = is_triangle};
    for (int axis = ROWS; axis <= COLUMNS; axis++) {
        walk.size[axis] = size[axis];
        walk.count[axis] = divide_up(shape[axis], size[axis]);
    }
    walk.begun[COLUMNS] = order == SLUICE_BY_ROWS ? walk.count[COLUMNS] : order == SLUICE_BY_SHELLS;
    walk.begun[ROWS] = order == SLUICE_BY_COLUMNS ? walk.count[ROWS] : 0;
    return walk;
}

/* The finished rectangle grows on its shorter side. */
static inline bool strips_next(strips *walk) {
    bool rows_left = walk->begun[ROWS] < walk->count[ROWS];
    bool columns_left = walk->begun[COLUMNS] < walk->count[COLUMNS];
    if (!rows_left && !columns_left)
        return false;
    bool is_wide =
        walk->begun[ROWS] * walk->size[ROWS] <= walk->begun[COLUMNS] * walk->size[COLUMNS];
    walk->axis = rows_left && (is_wide || !columns_left) ? ROWS : COLUMNS;
    walk->begun[walk->axis]++;
    walk->length = walk->begun[walk->is_triangle ? ROWS : !walk->axis];
    return true;
}

#endif
