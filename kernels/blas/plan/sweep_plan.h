/* Tiles for the algorithms that sweep along a diagonal, or once over a matrix. */
#ifndef SLUICE_BLAS_SWEEP_PLAN_H
#define SLUICE_BLAS_SWEEP_PLAN_H

#include "../run.h"

typedef struct {
    int64_t rows, columns; /* of a tile of c */
    int64_t room;          /* on the device that has the least */
    int device;            /* that one */
} sweep_tiles;

/* For TRMM and TRSM on the left, POTRF, GETRF, SWAP_ROWS and COPY. */
sluice_status sweep_choose_tiles(blas_run *run, const work *job, sweep_tiles *tiles);

#endif
