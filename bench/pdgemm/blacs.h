/* What needs BLACS. It is a module that is loaded at run time, so sluice-bench links no MPI. */
#ifndef BENCH_PDGEMM_BLACS_H
#define BENCH_PDGEMM_BLACS_H

#include "cyclic.h"

#include <sluice/blas.h>

typedef enum { BY_SLUICE, BY_STOCK } pblas_maker;

typedef struct {
    /* Every rank of the job calls it, and the first ones make up the grid. */
    void (*open_grid)(const cyclic_layout *layout);
    void (*close_grid)(void);
    /* On the open grid. The call has the sizes of the whole, and this rank's parts of it. */
    void (*multiply)(pblas_maker maker, const sluice_blas_call *call);
    /* Of stock ScaLAPACK's updates; 0 leaves it as it is. */
    void (*set_stock_depth)(int depth);
    sluice_context *(*context)(void);
    int64_t (*bytes_sent)(void);
    /* Ends MPI if BLACS had to start it. */
    void (*finish)(void);
} blacs_calls;

/* In the module. */
SLUICE_API const blacs_calls *bench_blacs(void);

/* Sluice's pdgemm_ takes its settings from the environment, once. */
sluice_status blacs_load(const blacs_calls **calls);

#endif
