/* What the host and a card each do to tiles, in the terms of a column-major BLAS. */
#ifndef SLUICE_BLAS_LIBRARY_H
#define SLUICE_BLAS_LIBRARY_H

#include "grid.h"

#include <sluice/blas.h>
#include <sluice/tile_blas.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    char *data;
    sluice_transpose trans;
    int64_t leading; /* of a vector, its increment */
} stored;

/* For the vendors' libraries, which take the address of a real or a complex number alike. cuBLAS
 * loads one with an instruction that needs the alignment. */
typedef union {
    float in_single[2];
    double in_double[2] __attribute__((aligned(16)));
} typed_scalar;

/* `c` is what is written. A symmetric or triangular `a` is `lower` as it is stored. */
typedef struct {
    typed_scalar alpha, beta;
    sluice_routine routine;
    sluice_type type;
    bool right, lower, unit;
    int64_t m, n, k;
    stored a, b, c;
} library_call;

/* Column-major, the result is its own transpose: b' a. */
library_call library_call_for_dots(const sluice_dots *dots);

sluice_status host_blas_load(void);
sluice_status host_blas(const library_call *blas, const sluice_call *call);
sluice_status host_factor(const library_call *lapack, const factor_outcome *outcome,
                          const sluice_call *call);
sluice_status host_copy(const grid *to, const grid *from, bool conjugate, const sluice_call *call);
sluice_status host_swap_rows(const grid *tile, const row_swaps *swaps, const sluice_call *call);
sluice_status host_clear(int64_t *info, const sluice_call *call);

/* The rest is only in a build with CUDA. */
sluice_status card_blas(const library_call *blas, const sluice_call *call);
sluice_status card_factor(const library_call *lapack, const factor_outcome *outcome,
                          const sluice_call *call);
sluice_status card_copy_grid(const grid *to, const grid *from, bool conjugate,
                             const sluice_call *call);
sluice_status card_swap_rows(const grid *tile, const row_swaps *swaps, const sluice_call *call);
sluice_status card_clear(int64_t *info, const sluice_call *call);
sluice_status card_report(const factor_outcome *outcome, const int *own_info,
                          const sluice_call *call);

sluice_status card_solver_load(void);
sluice_status card_solver_create(void *stream, void **state);
void card_solver_destroy(void *state);

#ifdef __cplusplus
}
#endif

#endif
