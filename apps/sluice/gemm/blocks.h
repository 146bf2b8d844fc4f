/* Ranks share a product by blocks of C. Its rows are cut into bands, and each band is cut among its
 * own ranks. A band's height follows its number of ranks, so any count of them has equal blocks. */
#ifndef APPS_GEMM_BLOCKS_H
#define APPS_GEMM_BLOCKS_H

#include <sluice/array.h>

typedef struct {
    int64_t shape[2], depth;
    /* On each axis of C, as sluice_array_granule() gives them: of the factor that has that axis, of
     * the result, and of the addend, or 0 without one. */
    int64_t factor_granule[2], result_granule[2], addend_granule[2];
    bool is_chunked[2]; /* that factor */
    int ranks;
} shared_product;

/* The number with which the busiest rank reads and writes least. */
int best_band_count(const shared_product *product);

/* It may be empty, but rank 0's is only if C is. */
sluice_box block_of_rank(const shared_product *product, int bands, int rank);

/* The same for a `part` of C, in the best bands for that. */
sluice_box block_within(const shared_product *product, const sluice_box *part, int rank);

#endif
