/* How ranks share out C, on more of them than a test can start. */
#include "gemm/blocks.h"
#include "harness.h"

#include <math.h>

/* Of contiguous f64 files in C order, with long rows. */
static shared_product product_of(int64_t rows, int64_t columns, int64_t depth, int ranks) {
    return (shared_product){.shape = {rows, columns},
                            .depth = depth,
                            .factor_granule = {1, 2048},
                            .result_granule = {1, 32768},
                            .ranks = ranks};
}

static void blocks_cover_each_element_once(void) {
    enum { LONGEST = 90 };
    uint64_t seed = 1;
    for (int trial = 0; trial < 2000; trial++) {
        int64_t rows = random_below(&seed, LONGEST), columns = random_below(&seed, LONGEST);
        shared_product product = product_of(rows, columns, 9, 1 + (int)random_below(&seed, 40));
        for (int axis = 0; axis < 2; axis++) {
            product.factor_granule[axis] = 1 + random_below(&seed, 3);
            product.is_chunked[axis] = true;
        }
        int bands = 1 + (int)random_below(&seed, product.ranks), wrong = 0;
        char owners[LONGEST][LONGEST] = {{0}};
        for (int rank = 0; rank < product.ranks; rank++) {
            sluice_box block = block_of_rank(&product, bands, rank);
            for (int64_t i = block.lo[0]; i < block.hi[0]; i++)
                for (int64_t j = block.lo[1]; j < block.hi[1]; j++)
                    owners[i][j]++;
        }
        for (int i = 0; i < LONGEST; i++)
            for (int j = 0; j < LONGEST; j++)
                wrong += owners[i][j] != (i < rows && j < columns);
        CU_ASSERT_EQUAL(wrong, 0);
    }
}

/* The least that a rank can read is the two panels of a square block. */
static void any_count_of_ranks_gets_even_and_nearly_square_blocks(void) {
    const int counts[] = {4, 5, 7, 8, 64, 509, 512};
    const int64_t n = 400000;
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        const shared_product product = product_of(n, n, n, counts[i]);
        int bands = best_band_count(&product);
        double side = (double)n / sqrt(counts[i]);
        for (int rank = 0; rank < counts[i]; rank++) {
            sluice_box block = block_of_rank(&product, bands, rank);
            double rows = (double)(block.hi[0] - block.lo[0]);
            double columns = (double)(block.hi[1] - block.lo[1]);
            CU_ASSERT(rows * columns < 1.001 * side * side && rows + columns < 1.07 * 2 * side);
        }
    }
}

static void thin_results_are_cut_along_their_length(void) {
    const shared_product tall = product_of(1000000, 10, 5000, 16),
                         wide = product_of(10, 1000000, 5000, 16);
    CU_ASSERT_EQUAL(best_band_count(&tall), 16);
    CU_ASSERT_EQUAL(best_band_count(&wide), 1);
}

static void shallow_products_are_written_in_long_runs(void) {
    shared_product product = product_of(20000, 20000, 16, 16);
    CU_ASSERT_EQUAL(best_band_count(&product), 16);
    product.result_granule[0] = 32768; /* in Fortran order */
    product.result_granule[1] = 1;
    CU_ASSERT_EQUAL(best_band_count(&product), 1);
}

static void cuts_spare_the_chunks(void) {
    shared_product product = product_of(100000, 100000, 100000, 7);
    product.is_chunked[0] = product.is_chunked[1] = true;
    product.factor_granule[0] = product.factor_granule[1] = 500;
    int bands = best_band_count(&product);
    for (int rank = 0; rank < product.ranks; rank++) {
        sluice_box block = block_of_rank(&product, bands, rank);
        CU_ASSERT(block.lo[0] % 500 == 0 && block.lo[1] % 500 == 0);
    }
    product.factor_granule[1] = 100000; /* each rank must decode all of B anyway */
    CU_ASSERT_EQUAL(best_band_count(&product), 7);
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(blocks_cover_each_element_once),
        TEST_CASE(any_count_of_ranks_gets_even_and_nearly_square_blocks),
        TEST_CASE(thin_results_are_cut_along_their_length),
        TEST_CASE(shallow_products_are_written_in_long_runs), TEST_CASE(cuts_spare_the_chunks)};
    return RUN_TESTS(cases);
}
