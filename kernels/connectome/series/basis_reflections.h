/* Householder QR with pivoting, of a set of vectors in host memory. */
#ifndef CONNECTOME_BASIS_REFLECTIONS_H
#define CONNECTOME_BASIS_REFLECTIONS_H

#include <sluice/blas.h>

typedef struct {
    double *values; /* count x length, row-major */
    int64_t count, length;
} vector_set;

static inline double *vector_at(const vector_set *set, int64_t index) {
    return set->values + index * set->length;
}

/* Zeros. The caller frees `values`. */
sluice_status vector_set_create(int64_t count, int64_t length, vector_set *set);

double vector_dot(const double *first, const double *second, int64_t length);

/* Replaces the vectors by reflections, one for each that adds more than `tolerance` to their span.
 * Their product is an orthogonal Q whose first columns, as many, have that span. */
void make_reflections(vector_set *set, double tolerance);

/* B = op(Q) B, for a dense B of `columns` columns that are as long as the reflections. */
sluice_status reflect(sluice_context *context, const vector_set *reflections,
                      sluice_transpose trans, sluice_layout layout, double *b, int64_t columns);

#endif
