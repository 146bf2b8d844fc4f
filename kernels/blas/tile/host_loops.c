/* The host's side of what no BLAS does to a tile. */
#include "library.h"

#include <sizes.h>
#include <sluice/store.h>
#include <string.h>

static grid grid_part(const grid *whole, int64_t row, int64_t column, int64_t rows,
                      int64_t columns) {
    grid piece = *whole;
    piece.data +=
        (row * whole->row_step + column * whole->column_step) * sluice_type_size(whole->type);
    piece.rows = least(rows, whole->rows - row);
    piece.columns = least(columns, whole->columns - column);
    return piece;
}

static grid grid_transposed(const grid *x) {
    return (grid){x->data, x->type, x->columns, x->rows, x->column_step, x->row_step};
}

static void conjugate_grid(grid x) {
    for (int64_t i = 0; i < x.rows; i++) {
        for (int64_t j = 0; j < x.columns; j++) {
            int64_t at = 2 * (i * x.row_step + j * x.column_step) + 1;
            if (x.type == SLUICE_C64)
                ((float *)x.data)[at] = -((float *)x.data)[at];
            else
                ((double *)x.data)[at] = -((double *)x.data)[at];
        }
    }
}

sluice_status host_copy(const grid *to, const grid *from, bool conjugate, const sluice_call *call) {
    (void)call;
    sluice_copy_strided(&(sluice_extent){to->type, 2, {to->rows, to->columns}}, to->data,
                        (int64_t[]){to->row_step, to->column_step}, from->data,
                        (int64_t[]){from->row_step, from->column_step});
    if (conjugate)
        conjugate_grid(to->column_step == 1 ? *to : grid_transposed(to));
    return SLUICE_OK;
}

/* Inlined, so that a constant size turns each copy into one move. */
__attribute__((always_inline)) static inline void swap_in(const grid *strip, const row_swaps *swaps,
                                                          int64_t bytes) {
    for (int64_t done = 0; done < swaps->count; done++) {
        int64_t i = swaps->backwards ? swaps->count - 1 - done : done;
        char *own = strip->data + (swaps->first + i) * strip->row_step * bytes;
        char *other = strip->data + (swaps->pivots[i] - swaps->base) * strip->row_step * bytes;
        for (int64_t j = 0; j < strip->columns && own != other; j++) {
            int64_t at = j * strip->column_step * bytes;
            char kept[2 * sizeof(double)];
            memcpy(kept, own + at, (size_t)bytes);
            memcpy(own + at, other + at, (size_t)bytes);
            memcpy(other + at, kept, (size_t)bytes);
        }
    }
}

sluice_status host_swap_rows(const grid *tile, const row_swaps *swaps, const sluice_call *call) {
    (void)call;
    for (int64_t i = 0; i < swaps->count; i++)
        if (swaps->pivots[i] < swaps->base || swaps->pivots[i] - swaps->base >= tile->rows)
            return sluice_fail(SLUICE_ERROR_INPUT, "the pivot %lld is not a row of the matrix",
                               (long long)swaps->pivots[i]);
    int64_t width = tile->column_step == 1 ? tile->columns : 4;
    int64_t bytes = sluice_type_size(tile->type);
    for (int64_t j = 0; j < tile->columns; j += width) {
        grid strip = grid_part(tile, 0, j, tile->rows, width);
        if (bytes == sizeof(float))
            swap_in(&strip, swaps, sizeof(float));
        else if (bytes == sizeof(double))
            swap_in(&strip, swaps, sizeof(double));
        else
            swap_in(&strip, swaps, 2 * sizeof(double));
    }
    return SLUICE_OK;
}

sluice_status host_clear(int64_t *info, const sluice_call *call) {
    (void)call;
    *info = 0;
    return SLUICE_OK;
}
