/* For bodies and arithmetic that serve both the CPU and the card. Both gcc and nvcc compile this.
 */
#ifndef SLUICE_EXECUTOR_H
#define SLUICE_EXECUTOR_H

#include <sluice/task.h>

#ifdef __CUDACC__
#define C_LINKAGE extern "C"
#define ELEMENTAL static __device__ __forceinline__
#define UNROLLED _Pragma("unroll")
#define UNROLLED_ON_CARD UNROLLED
#else
#define C_LINKAGE extern
#define ELEMENTAL static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")
#define UNROLLED_ON_CARD
#endif

#if SLUICE_HAVE_CUDA
#define IF_CUDA(present) present
#else
#define IF_CUDA(present) NULL
#endif

/* A clone is chosen as the library loads, which is before ThreadSanitizer has started. */
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define WITH_WIDE_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define WITH_WIDE_VECTORS
#endif

/* A body that serves both kinds of device is told which it is on. */
typedef struct {
    const sluice_call *call;
    bool on_card;
} executor;

/* Makes NAME_on_cpu and NAME_on_cuda, the two bodies of `sluice_status NAME(executor where)`. */
#define BODIES_OF(name)                                                                            \
    static sluice_status name##_on_cpu(const sluice_call *call) {                                  \
        return name((executor){call, false});                                                      \
    }                                                                                              \
    __attribute__((unused)) static sluice_status name##_on_cuda(const sluice_call *call) {         \
        return name((executor){call, true});                                                       \
    }

/* Makes NAME_operation of that function. */
#define OPERATION_OF(name)                                                                         \
    BODIES_OF(name)                                                                                \
    static const sluice_operation name##_operation = {#name, name##_on_cpu,                        \
                                                      IF_CUDA(name##_on_cuda), NULL, NULL}

enum { MOST_THREADS = 512 };

/* How many of `threads` are worth waking for `cells`. Call it before any parallel region. */
int host_team(int threads, int64_t cells);

#ifdef __CUDACC__
static inline unsigned blocks_for(int64_t count, int64_t each) {
    return unsigned((count + each - 1) / each);
}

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
