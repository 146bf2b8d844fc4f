/* The 1-norm of each column of a real matrix or vector of any size, read in pieces that fit the
 * host budget. */
#ifndef APPS_SOLVE_NORMS_H
#define APPS_SOLVE_NORMS_H

#include <sluice/array.h>

typedef struct {
    int64_t count;
    double *norms;
    double *asymmetry; /* the norms of the matrix less its transpose, if they were asked for */
} column_norms;

/* An element that is not finite is SLUICE_ERROR_INPUT, with a message that starts with `name`.
 * Free the norms after a failure too. */
sluice_status measure_columns(sluice_context *context, sluice_array *matrix, const char *name,
                              bool with_asymmetry, column_norms *found);
void column_norms_free(column_norms *found);

double largest_norm(const column_norms *found);

/* 1 for a vector. */
int64_t column_count(const sluice_extent *extent);

#endif
