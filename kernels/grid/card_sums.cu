#include "card_sums.h"

namespace {

constexpr int ADDING_THREADS = 1024;

__global__ __launch_bounds__(ADDING_THREADS) void add_up(walk order, const tally *terms,
                                                         int64_t count, tally *sum) {
    tally own{};
#pragma unroll 4
    for (int64_t i = threadIdx.x; i < count; i += ADDING_THREADS)
        join_tally(order, &own, terms[i]);
    store_sum_over_block(order, own, sum);
}

} // namespace

void card_add_up(walk order, const tally *terms, int64_t count, tally *sum, cudaStream_t stream) {
    add_up<<<1, ADDING_THREADS, 0, stream>>>(order, terms, count, sum);
}
