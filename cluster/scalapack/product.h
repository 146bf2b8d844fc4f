/* C = alpha op(A) op(B) + beta C on a grid of processes. */
#ifndef SCALAPACK_PRODUCT_H
#define SCALAPACK_PRODUCT_H

#include "layout.h"
#include "node_memory.h"

typedef struct {
    MPI_Comm communicator;
    node_memory *shared;
    int shape[2], place[2];
} process_grid;

static inline int rank_at(const process_grid *grid, const int *place) {
    return place[ROWS] * grid->shape[COLUMNS] + place[COLUMNS];
}

typedef struct {
    process_grid grid;
    sluice_type type;
    double alpha, beta;
    cyclic_matrix factors[2]; /* A, which goes with the rows of C, and B */
    bool transposed[2];
    cyclic_matrix c;
} cyclic_product;

/* A factor's axis that goes with one of C's, and the one that is summed over. */
static inline const cyclic_axis *outer_axis(const cyclic_product *product, int side) {
    return &product->factors[side].axes[side != product->transposed[side]];
}

static inline const cyclic_axis *inner_axis(const cyclic_product *product, int side) {
    return &product->factors[side].axes[side == product->transposed[side]];
}

/* Of this process's part of C. */
static inline int64_t local_length(const cyclic_product *product, int side) {
    const cyclic_axis *axis = &product->c.axes[side];
    return owned_between(axis, 0, axis->length, product->grid.place[side]);
}

static inline bool has_part_of_c(const cyclic_product *product, const int *place) {
    const cyclic_axis *axes = product->c.axes;
    return owned_between(&axes[ROWS], 0, axes[ROWS].length, place[ROWS]) > 0 &&
           owned_between(&axes[COLUMNS], 0, axes[COLUMNS].length, place[COLUMNS]) > 0;
}

/* Collective. After a failure the other processes may wait for ever, so the job has to end. */
sluice_status product_run(sluice_context *context, const cyclic_product *product,
                          int64_t *bytes_sent);

#endif
