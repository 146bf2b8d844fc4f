/* A card's side of what no library does to a tile. */
#include "library.h"

#include <cuda_runtime.h>

namespace {

constexpr int SQUARE = 32, SQUARE_ROWS = 8;
constexpr int SWAPS = 256, SWAPPED_COLUMNS = 16;
constexpr int REPORT_THREADS = 1024;

template <typename Real> __device__ Real conjugate_of(Real value) {
    return value;
}

__device__ float2 conjugate_of(float2 value) {
    return {value.x, -value.y};
}

__device__ double2 conjugate_of(double2 value) {
    return {value.x, -value.y};
}

template <typename Element>
__device__ Element &element(const grid &x, int64_t row, int64_t column) {
    return reinterpret_cast<Element *>(x.data)[row * x.row_step + column * x.column_step];
}

/* A square passes through shared memory, so that a warp runs along a line at both ends. */
template <typename Element> __global__ void copy_squares(grid to, grid from, bool conjugate) {
    __shared__ Element square[SQUARE][SQUARE + 1];
    int64_t squares_down = (to.rows + SQUARE - 1) / SQUARE;
    int64_t top = blockIdx.x % squares_down * SQUARE;
    int64_t left = blockIdx.x / squares_down * SQUARE;
    for (int line = threadIdx.y; line < SQUARE; line += SQUARE_ROWS) {
        int i = from.row_step == 1 ? threadIdx.x : line;
        int j = from.row_step == 1 ? line : threadIdx.x;
        if (top + i < to.rows && left + j < to.columns)
            square[i][j] = element<Element>(from, top + i, left + j);
    }
    __syncthreads();
    for (int line = threadIdx.y; line < SQUARE; line += SQUARE_ROWS) {
        int i = to.row_step == 1 ? threadIdx.x : line;
        int j = to.row_step == 1 ? line : threadIdx.x;
        if (top + i < to.rows && left + j < to.columns)
            element<Element>(to, top + i, left + j) =
                conjugate ? conjugate_of(square[i][j]) : square[i][j];
    }
}

/* Swaps depend on each other, but a batch of them is a permutation of at most twice as many rows.
 * Each thread traces one of those rows back to where its values start, and then all move at once.
 * Two threads that have the same row write the same values. */
template <typename Element>
__global__ __launch_bounds__(2 * SWAPS) void swap_batches(grid tile, row_swaps swaps) {
    __shared__ int partners[SWAPS];
    int64_t left = static_cast<int64_t>(blockIdx.x) * SWAPPED_COLUMNS;
    int own = threadIdx.x % SWAPS;
    int64_t batches = (swaps.count + SWAPS - 1) / SWAPS;
    for (int64_t done = 0; done < batches; done++) {
        int64_t start = (swaps.backwards ? batches - 1 - done : done) * SWAPS;
        int count = swaps.count - start < SWAPS ? static_cast<int>(swaps.count - start) : SWAPS;
        int top = static_cast<int>(swaps.first + start);
        bool is_bad = false;
        if (threadIdx.x < SWAPS && own < count) {
            int64_t row = swaps.pivots[start + own] - swaps.base;
            is_bad = row < 0 || row >= tile.rows;
            partners[own] = static_cast<int>(row);
        }
        if (__syncthreads_or(is_bad)) { /* a kernel cannot fail its task, so it leaves NaN */
            if (left + threadIdx.x < tile.columns && threadIdx.x < SWAPPED_COLUMNS)
                memset(&element<Element>(tile, top, left + threadIdx.x), 0xFF, sizeof(Element));
            return;
        }
        int end = threadIdx.x < SWAPS || own >= count ? top + own : partners[own];
        int origin = end;
        for (int i = count - 1; i >= 0; i--)
            origin = origin == top + i ? partners[i] : origin == partners[i] ? top + i : origin;
        bool moves = own < count && origin != end;

        Element values[SWAPPED_COLUMNS];
#pragma unroll
        for (int j = 0; j < SWAPPED_COLUMNS; j++)
            if (moves && left + j < tile.columns)
                values[j] = element<Element>(tile, swaps.backwards ? end : origin, left + j);
        __syncthreads();
#pragma unroll
        for (int j = 0; j < SWAPPED_COLUMNS; j++)
            if (moves && left + j < tile.columns)
                element<Element>(tile, swaps.backwards ? origin : end, left + j) = values[j];
    }
}

__global__ void report(factor_outcome outcome, const int *own_info) {
    __shared__ int first_failure;
    int order = static_cast<int>(min(outcome.factor.rows, outcome.factor.columns));
    if (threadIdx.x == 0)
        first_failure = *own_info > 0 ? *own_info : order + 1;
    __syncthreads();
    for (int i = threadIdx.x; i < order; i += REPORT_THREADS) {
        if (outcome.pivots)
            outcome.pivots[i] += outcome.offset;
        else if (!diagonal_is_positive(&outcome.factor, i))
            atomicMin(&first_failure, i + 1);
    }
    __syncthreads();
    if (threadIdx.x == 0 && first_failure <= order)
        note_info(&outcome, first_failure);
}

cudaStream_t stream_of(const sluice_call *call) {
    return static_cast<cudaStream_t>(call->stream);
}

sluice_status checked(cudaError_t error) {
    return error == cudaSuccess
               ? SLUICE_OK
               : sluice_fail(SLUICE_ERROR_DEVICE, "CUDA cannot launch a kernel: %s",
                             cudaGetErrorString(error));
}

} // namespace

#define BY_TYPE(kernel, type)                                                                      \
    ((type) == SLUICE_F32   ? kernel<float>                                                        \
     : (type) == SLUICE_F64 ? kernel<double>                                                       \
     : (type) == SLUICE_C64 ? kernel<float2>                                                       \
                            : kernel<double2>)

sluice_status card_copy_grid(const grid *to, const grid *from, bool conjugate,
                             const sluice_call *call) {
    auto blocks = static_cast<unsigned>((to->rows + SQUARE - 1) / SQUARE *
                                        ((to->columns + SQUARE - 1) / SQUARE));
    auto kernel = BY_TYPE(copy_squares, to->type);
    kernel<<<blocks, dim3(SQUARE, SQUARE_ROWS), 0, stream_of(call)>>>(*to, *from, conjugate);
    return checked(cudaGetLastError());
}

sluice_status card_swap_rows(const grid *tile, const row_swaps *swaps, const sluice_call *call) {
    auto blocks = static_cast<unsigned>((tile->columns + SWAPPED_COLUMNS - 1) / SWAPPED_COLUMNS);
    auto kernel = BY_TYPE(swap_batches, tile->type);
    kernel<<<blocks, 2 * SWAPS, 0, stream_of(call)>>>(*tile, *swaps);
    return checked(cudaGetLastError());
}

sluice_status card_clear(int64_t *info, const sluice_call *call) {
    return checked(cudaMemsetAsync(info, 0, sizeof *info, stream_of(call)));
}

sluice_status card_report(const factor_outcome *outcome, const int *own_info,
                          const sluice_call *call) {
    report<<<1, REPORT_THREADS, 0, stream_of(call)>>>(*outcome, own_info);
    return checked(cudaGetLastError());
}
