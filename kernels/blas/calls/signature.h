/* What each routine takes, for the checks that calls on pointers and on arrays share. */
#ifndef SLUICE_BLAS_SIGNATURE_H
#define SLUICE_BLAS_SIGNATURE_H

#include "../work.h"

enum { A, B, C, MATRIX_COUNT };

enum {
    HAS_SIDE = 1,
    HAS_UPLO = 2,
    HAS_TRANS = 4,
    HAS_DIAG = 8,
    HAS_ALPHA = 16,
    HAS_PIVOTS = 32,
    HAS_INFO = 64
};

typedef struct {
    const char *names;                /* a letter for each matrix, or a space */
    const char *shapes[MATRIX_COUNT]; /* see signature_size() */
    int written;
    int has;
} signature;

/* The routine may be COPY. */
const signature *signature_of(const sluice_blas_call *call);

static inline bool takes(const sluice_blas_call *call, int index) {
    return signature_of(call)->names[index] != ' ';
}

/* Which of m, n and k is the length of a matrix on `axis` as it is passed; 0 for a vector's width.
 */
char signature_size(const sluice_blas_call *call, int index, int axis);

int64_t signature_length(const sluice_blas_call *call, int index, int axis);

static inline int64_t pivot_count(const sluice_blas_call *call) {
    return least(signature_length(call, A, ROWS), call->n);
}

sluice_status signature_check_flags(const sluice_blas_call *call);

#endif
