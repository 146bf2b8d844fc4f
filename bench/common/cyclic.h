/* Matrices that are dealt out in square blocks over a grid of ranks, as ScaLAPACK has them. Axis 0
 * is the rows, and the grid is filled row by row. */
#ifndef BENCH_CYCLIC_H
#define BENCH_CYCLIC_H

#include <sizes.h>
#include <sluice/ranks.h>

typedef struct {
    sluice_ranks *ranks;
    int grid[2];
    int64_t block;
} cyclic_layout;

/* The squarest grid, with no more rows than columns. */
static inline cyclic_layout cyclic_squarest(int count, int64_t block) {
    int rows = 1;
    for (int divisor = 2; divisor * divisor <= count; divisor++)
        if (count % divisor == 0)
            rows = divisor;
    return (cyclic_layout){.grid = {rows, count / rows}, .block = block};
}

static inline int cyclic_place(const cyclic_layout *layout, int axis, int rank) {
    return axis == 0 ? rank / layout->grid[1] : rank % layout->grid[1];
}

/* How many of the first `length` rows or columns a rank has. So it is also where it has the next.
 */
static inline int64_t cyclic_count(const cyclic_layout *layout, int axis, int rank,
                                   int64_t length) {
    int64_t block = layout->block, cycle = block * layout->grid[axis];
    int64_t rest = length % cycle - cyclic_place(layout, axis, rank) * block;
    return length / cycle * block + most(0, least(rest, block));
}

static inline bool cyclic_has(const cyclic_layout *layout, int axis, int rank, int64_t line) {
    return line / layout->block % layout->grid[axis] == cyclic_place(layout, axis, rank);
}

#endif
