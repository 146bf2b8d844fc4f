/* Correlations between the rows of series, block by block: the whole matrix exists only if it is
 * asked for. Every r is within 1e-5 of its value in f64. Link with libsluice_connectome. Calls
 * block, and their tasks count 2 flops for each frame of each pair that they compute. */
#ifndef SLUICE_CORRELATE_H
#define SLUICE_CORRELATE_H

#include <sluice/series.h>
#include <sluice/sparse.h>

typedef struct {
    sluice_series *rows;
    sluice_series *columns; /* NULL: the rows. Else the same frames and measure, as for seed maps */
    bool fisher_z; /* values are atanh(r), at most 8.4 in size; a selection still goes by r */
    /* If given, a pair's value is the standard deviation of its r or z over these windows, as
     * numpy.std gives it. A row that is constant within a window has r = 0 there. */
    const sluice_windows *variability;
    /* If given, calls are collective. Every rank has the whole of the same series, and computes its
     * own rows: those that sluice_correlate_portion() gives it. */
    sluice_ranks *ranks;
} sluice_pairs;

/* `matrix` is an f32 array of own rows x columns, of any size; a rank that has none may give NULL.
 * With `fisher_z`, the diagonal of rows against themselves is 0. */
SLUICE_API sluice_status sluice_correlate_dense(const sluice_pairs *pairs, sluice_array *matrix);

typedef enum {
    SLUICE_THRESHOLD, /* the pairs above `threshold`: the upper triangle */
    SLUICE_TOP_K,     /* each row's `k` largest, or all that it has: a full matrix */
    SLUICE_DENSITY    /* the largest, that share of the live pairs, rounded: the upper triangle */
} sluice_selection_rule;

/* The diagonal is never kept. Of equal values, the earlier row and column win. */
typedef struct {
    sluice_selection_rule rule;
    double threshold;
    int64_t k;
    double density; /* above 0, and at most 1 */
    bool absolute;  /* select by magnitude; the values keep their signs */
} sluice_selection;

/* The own rows of rank `index` among `parts`. The blocks follow each other, have about as many
 * pairs each, and may be empty. `selection` is NULL for a dense matrix. */
SLUICE_API sluice_portion sluice_correlate_portion(int64_t rows, const sluice_selection *selection,
                                                   int parts, int index);

/* The caller gives the sink with indptr, or the two maps, or all four, in host memory. The sink
 * gets the edges of the own rows. The maps, the count and the cut are of all rows, on every rank.
 */
typedef struct {
    const sluice_sparse_sink *sink; /* of f32 */
    int64_t *indptr;                /* own rows + 1, from 0 */
    int64_t *degree;  /* of each row: its edges in both triangles; not for top-k or a covariance */
    double *strength; /* the sum of their values, or of their magnitudes if `absolute` */
    int64_t count;    /* set by the call: the edges kept */
    double cut;       /* likewise, for a density: the least r, or magnitude, that was kept */
} sluice_edges;

/* Of rows against themselves, of which there are fewer than 2^31. */
SLUICE_API sluice_status sluice_correlate(const sluice_pairs *pairs,
                                          const sluice_selection *selection, sluice_edges *edges);

/* How many edges that would keep in all. For a threshold it is an estimate from a sample of rows.
 * It is never collective. */
SLUICE_API sluice_status sluice_correlate_estimate(const sluice_pairs *pairs,
                                                   const sluice_selection *selection,
                                                   int64_t *count);

#endif
