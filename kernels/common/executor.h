/* For bodies and arithmetic that serve both the CPU and the card. Both gcc and nvcc compile this.
 */
#ifndef SLUICE_EXECUTOR_H
#define SLUICE_EXECUTOR_H

#include <sluice/task.h>

#ifdef __CUDACC__
#define C_LINKAGE extern "C"
#define ELEMENTAL static __device__ __forceinline__
#else
#define C_LINKAGE extern
#define ELEMENTAL static inline __attribute__((always_inline))
#endif

#if SLUICE_HAVE_CUDA
#define IF_CUDA(present) present
#else
#define IF_CUDA(present) NULL
#endif

#ifdef __x86_64__
#define WITH_WIDE_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define WITH_WIDE_VECTORS
#endif

/* A body that serves both kinds of device is told which it is on. */
typedef struct {
    const sluice_call *call;
    bool on_card;
} executor;

enum { MOST_THREADS = 512 };

/* How many of `threads` are worth waking for `cells`. Call it before any parallel region. */
int host_team(int threads, int64_t cells);

#ifdef __CUDACC__
/* Of the launches since the last call. */
static inline sluice_status card_launch_status() {
    cudaError_t error = cudaGetLastError();
    if (error == cudaSuccess)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_DEVICE, "CUDA cannot launch a kernel: %s",
                       cudaGetErrorString(error));
}
#endif

#endif
