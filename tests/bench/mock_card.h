/* Takes the place of the benchmark's `cuda`, `nvidia_blas` and `int8_blas` at link time. Products
 * are real but for those in f16 and all but the last column of those in INT8, and their times are
 * made up. Calls fail where CUDA's would, or would be slow.
 */
#ifndef TESTS_BENCH_MOCK_CARD_H
#define TESTS_BENCH_MOCK_CARD_H

#include "benchmark.h"

#include <stdbool.h>
#include <stdint.h>

#define MOCK_RESIDENT_SECONDS 2.0

/* cuBLASXt takes a second at this block size, and a second more for each factor of two from it. */
enum { MOCK_BEST_BLOCK = 1024 };

/* An INT8 product takes MOCK_RESIDENT_SECONDS by this algorithm, and longer by the others. */
enum { MOCK_BEST_ALGORITHM = 1 };

typedef struct {
    int pinned, allocated, handles; /* held now */
    int pinnings;                   /* of the pool, so far */
    int64_t free_bytes;             /* 0: plenty */
    bool xt_skips_a_term, int8_skips_a_term;
} mock_card_state;

extern mock_card_state mock_card;

/* One that believes that it has a card. The caller releases its document. */
benchmark benchmark_with_mock_card(const benchmark_options *options, const plot_metric *metric,
                                   int64_t host_bytes);

#endif
