/* One routine on matrices. It describes a whole call, and just as well one task on tiles of it. */
#ifndef SLUICE_BLAS_WORK_H
#define SLUICE_BLAS_WORK_H

#include "matrix.h"

#include <sluice/blas.h>

/* What the algorithms need beside the values of sluice_routine. */
enum { COPY = SLUICE_GETRS + 1, SWAP_ROWS, CLEAR_INFO, ROUTINE_COUNT };

/* `c` is what is written, and a and b have their transposes applied.
 *
 *   GEMM        c = alpha a b + beta c; without a and b, it only scales
 *   SYMM, HEMM  c = alpha a b + beta c, or alpha b a + beta c if `right`
 *   SYRK...     a triangle of c = alpha a a' + beta c, or the like with b
 *   TRMM, TRSM  c = alpha a c, or alpha c a if `right`; TRSM takes the inverse of a
 *   POTRF       c is factorised; a is the info
 *   GETRF       likewise; b gets the pivots
 *   COPY        c = a, with the rows reversed if `backwards`
 *   SWAP_ROWS   the pivots in a are applied to c, last to first if `backwards`
 *   CLEAR_INFO  c = 0 */
typedef struct {
    int routine;
    sluice_type type;
    bool right, lower, unit, backwards;
    sluice_scalar alpha, beta;
    matrix a, b, c;
    sluice_array *addend; /* of GEMM: what beta scales, if not c itself */
} work;

static const sluice_scalar zero = {0, 0};
static const sluice_scalar one = {1, 0};
static const sluice_scalar minus_one = {-1, 0};

static inline bool scalar_equals(sluice_scalar value, double real) {
    return value.re == real && value.im == 0;
}

static inline bool is_hermitian(int routine) {
    return routine == SLUICE_HEMM || routine == SLUICE_HERK || routine == SLUICE_HER2K;
}

static inline bool is_symmetric_product(int routine) {
    return routine == SLUICE_SYMM || routine == SLUICE_HEMM;
}

static inline bool is_rank_update(int routine) {
    return routine >= SLUICE_SYRK && routine <= SLUICE_HER2K;
}

static inline bool is_triangular(int routine) {
    return routine == SLUICE_TRMM || routine == SLUICE_TRSM;
}

/* The length of a product's sums; 0 if it only scales. */
static inline int64_t depth_of(const work *job) {
    return job->a.array ? job->a.shape[COLUMNS] : 0;
}

/* What lies across the diagonal from `x`, in a matrix of the routine's kind of symmetry. */
static inline matrix mirrored(int routine, matrix x) {
    return is_hermitian(routine) ? adjoint(x) : transposed(x);
}

static inline work work_gemm(sluice_scalar alpha, matrix a, matrix b, sluice_scalar beta,
                             matrix c) {
    return (work){.routine = SLUICE_GEMM,
                  .type = matrix_type(c),
                  .alpha = alpha,
                  .beta = beta,
                  .a = a,
                  .b = b,
                  .c = c};
}

/* The same equation with both of its sides transposed. Not for GETRF, COPY and SWAP_ROWS. */
work work_transposed(work job);

/* The same SYMM or HEMM, with `a` seen from its other triangle. */
work work_mirrored(work job);

double work_flops(const work *job);

#endif
