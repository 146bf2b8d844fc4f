/* The system that joins the ranks' slabs: for each mode, a chain of two-ports. */
#ifndef POISSON_CHAIN_H
#define POISSON_CHAIN_H

#include "../cells/direct_kernels.h"
#include "../geometry.h"

/* u = alone + to_first u(the first face) + to_next u(the next face). */
typedef struct {
    double alone, to_first, to_next;
} removed_face;

typedef union {
    two_port slab;
    removed_face low_face; /* takes its place during the solve */
} chain_piece;

/* `pieces` and `u` have a row of `mode_count` for each slab. */
void chain_solve(const geometry *grid, int slab_count, int64_t mode_count, chain_piece *pieces,
                 port_values *u);

#endif
