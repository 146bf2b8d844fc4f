/* The size of a call. */
#ifndef DROPIN_SHAPE_H
#define DROPIN_SHAPE_H

#include <sizes.h>
#include <sluice/blas.h>

/* Those of the GEMM that is most like it. */
typedef struct {
    int64_t m, n, k;
} call_shape;

__attribute__((always_inline)) static inline call_shape shape_of(const sluice_blas_call *call) {
    switch (call->routine) {
    case SLUICE_GEMM:
        return (call_shape){call->m, call->n, call->k};
    case SLUICE_SYMM:
    case SLUICE_HEMM:
    case SLUICE_TRMM:
    case SLUICE_TRSM:
        return (call_shape){call->m, call->n, call->side == SLUICE_LEFT ? call->m : call->n};
    case SLUICE_POTRF:
        return (call_shape){call->n, call->n, call->n};
    case SLUICE_GETRF:
        return (call_shape){call->m, call->n, least(call->m, call->n)};
    default:
        return (call_shape){call->n, call->n, call->k};
    }
}

/* Under about 160 x 160 x 160, one core is done before a card could answer. */
__attribute__((always_inline)) static inline bool is_small(const sluice_blas_call *call) {
    call_shape shape = shape_of(call);
    return (double)shape.m * (double)shape.n * (double)shape.k < 0x1p22;
}

static inline double operand_elements(const sluice_blas_call *call) {
    call_shape shape = shape_of(call);
    double result = (double)shape.m * (double)shape.n;
    double left = (double)shape.m * (double)shape.k;
    double right = (double)shape.k * (double)shape.n;
    switch (call->routine) {
    case SLUICE_POTRF:
    case SLUICE_GETRF:
        return result;
    case SLUICE_SYRK:
    case SLUICE_HERK:
        return result + left;
    case SLUICE_TRMM:
    case SLUICE_TRSM:
        return left + right;
    default:
        return result + left + right;
    }
}

#endif
