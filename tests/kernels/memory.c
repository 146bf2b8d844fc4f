#include "memory.h"

#include "harness.h"

#ifdef RIG_HAS_CUDA
#include <cuda_runtime_api.h>
#endif

/* A sim remembers one range of each kind, so of two operands the first counts as pageable again. */
char *memory_place(sluice_context *context, char *host, size_t bytes, memory_kind kind) {
    int last = sluice_device_count(context) - 1;
    sluice_device_kind device = sluice_device_describe(context, last).kind;
    void *placed = host;
    if (kind != PAGEABLE && device == SLUICE_SIM)
        ASSERT_OK(sluice_sim_claim(context, last, host, (int64_t)bytes, kind == ON_CARD));
#ifdef RIG_HAS_CUDA
    if (kind != PAGEABLE && device == SLUICE_CUDA) {
        CU_ASSERT_FATAL((kind == PINNED ? cudaMallocHost(&placed, bytes)
                                        : cudaMallocAsync(&placed, bytes, NULL)) == cudaSuccess);
        cudaMemcpy(placed, host, bytes, cudaMemcpyDefault);
    }
#endif
    return placed;
}

void memory_bring_back(sluice_context *context, char *host, char *placed, size_t bytes,
                       memory_kind kind) {
    int last = sluice_device_count(context) - 1;
    if (kind != PAGEABLE && sluice_device_describe(context, last).kind == SLUICE_SIM)
        ASSERT_OK(sluice_sim_claim(context, last, NULL, 0, kind == ON_CARD));
    if (placed == host || bytes == 0)
        return;
#ifdef RIG_HAS_CUDA
    cudaMemcpy(host, placed, bytes, cudaMemcpyDefault);
    CU_ASSERT((kind == PINNED ? cudaFreeHost(placed) : cudaFreeAsync(placed, NULL)) == cudaSuccess);
#endif
}
