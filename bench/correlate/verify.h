/* Results against the sampled rows. A wrong one is SLUICE_ERROR_DEVICE, and each check raises
 * `error` to the largest that it finds. */
#ifndef BENCH_CORRELATE_VERIFY_H
#define BENCH_CORRELATE_VERIFY_H

#include "sample.h"

#include <sluice/correlate.h>

/* Of an r, and of the distance from a cut within which an edge may go either way. */
#define R_TOLERANCE 1e-5

typedef struct {
    const int64_t *indptr;
    const sluice_sparse_entries *entries;
    sluice_ranks
        *ranks; /* if each has some rows, and the others empty; checks are then collective */
} csr_matrix;

/* The upper triangle of the pairs above `cut`. */
sluice_status verify_upper(const row_sample *sample, const csr_matrix *matrix, double cut,
                           double *error);

sluice_status verify_top_k(const row_sample *sample, const csr_matrix *matrix, int64_t k,
                           double *error);

/* The error is that of a row's strength, for each of its edges. */
sluice_status verify_degree(const row_sample *sample, const sluice_edges *maps, double cut,
                            double *error);

/* The error is that of the eigenvector's equation, relative to the row's value. */
sluice_status verify_centrality(const row_sample *sample, const double *centrality, double *error);

#endif
