/* Makes a lane's kernel from a function of one frame, for either mode. It is for nvcc.
 *
 *     struct scale {
 *         float factor;
 *         int count;
 *         __device__ void operator()(const sluice_lane_frame &frame) const {
 *             for (int i = frame.thread; i < count; i += frame.threads)
 *                 ((float *)frame.output)[i] = factor * ((const float *)frame.input)[i];
 *         }
 *     };
 *     sluice_status scale_on_card(const sluice_call *call) {
 *         return sluice_lane_launch(call, scale{2, (int)call->tiles[SLUICE_LANE_INPUT].shape[0]});
 *     }
 *
 * Every thread calls the function: a block of SLUICE_LANE_BLOCK for each multiprocessor. It may use
 * __syncthreads() and static shared memory, but blocks must not wait for each other. Memory changes
 * under a persistent kernel, so read it with no __ldg() and no __restrict__. The link is fastest
 * when each thread issues all of its loads, of 16 bytes each, before it uses any. */
#ifndef SLUICE_LANE_KERNEL_CUH
#define SLUICE_LANE_KERNEL_CUH

#include <sluice/lane_call.h>

enum { SLUICE_LANE_BLOCK = 1024 };

struct sluice_lane_frame {
    const void *input;
    void *output;
    int64_t number, frames_run; /* as in the tile SLUICE_LANE_COUNTS */
    int thread, threads;        /* over all blocks */
};

namespace sluice_lane_parts {

__device__ inline sluice_lane_frame frame_of(const char *input, char *output, int64_t number,
                                             int64_t frames_run) {
    return {input,
            output,
            number,
            frames_run,
            (int)(blockIdx.x * SLUICE_LANE_BLOCK + threadIdx.x),
            (int)(gridDim.x * SLUICE_LANE_BLOCK)};
}

__device__ inline uint64_t nanoseconds() {
    uint64_t now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

/* Acquiring keeps the block's later loads from lines that were cached for an earlier frame. */
__device__ inline uint64_t acquire(const uint64_t *word) {
    uint64_t value;
    asm volatile("ld.acquire.sys.u64 %0, [%1];" : "=l"(value) : "l"(word) : "memory");
    return value;
}

__device__ inline void release(uint64_t *word, uint64_t value) {
    asm volatile("st.release.sys.u64 [%0], %1;" : : "l"(word), "l"(value) : "memory");
}

__device__ inline void relay(const sluice_lane_loop &loop, uint64_t bell) {
    asm volatile("st.release.gpu.u64 [%0], %1;" : : "l"(loop.relay), "l"(bell) : "memory");
}

/* What is relayed when the lane ends a lease: its number, with every bit of the ticket set. */
__device__ inline uint64_t last_bell(const sluice_lane_loop &loop) {
    return (~uint64_t{0} << SLUICE_DOORBELL_LEASE_BITS | loop.lease) << SLUICE_DOORBELL_SLOT_BITS;
}

/* These two give the doorbell once it names a new frame, or 0 when the lease is over. Only one
 * block watches it, since reads of one word over the link take turns, doubling the latency. */
__device__ inline uint64_t await_doorbell(const sluice_lane_loop &loop, uint64_t done,
                                          uint64_t began) {
    for (uint64_t relayed = 0; nanoseconds() - began < loop.lease_nanoseconds;) {
        uint64_t bell = acquire(loop.doorbell);
        if (sluice_doorbell_lease(bell) != loop.lease) {
            relay(loop, last_bell(loop));
            break;
        }
        if (bell != relayed)
            relay(loop, relayed = bell);
        if (sluice_doorbell_ticket(bell) != done)
            return bell;
    }
    return 0;
}

__device__ inline uint64_t await_relay(const sluice_lane_loop &loop, uint64_t done,
                                       uint64_t began) {
    while (nanoseconds() - began < loop.lease_nanoseconds) {
        uint64_t bell = acquire(loop.relay);
        if (bell == last_bell(loop))
            break;
        if (sluice_doorbell_lease(bell) == loop.lease && sluice_doorbell_ticket(bell) != done)
            return bell;
    }
    return 0;
}

template <typename Function>
__global__ void __launch_bounds__(SLUICE_LANE_BLOCK)
    run_once(Function function, const char *input, char *output,
             const sluice_lane_receipt *receipts) {
    const sluice_lane_receipt *own = receipts + blockIdx.x;
    function(frame_of(input, output, own->number, own->frames_run));
}

/* Blocks need not agree on a lease's last frame: in the next, each goes on from its receipt. */
template <typename Function>
__global__ void __launch_bounds__(SLUICE_LANE_BLOCK)
    run_for_lease(Function function, const char *inputs, char *outputs, sluice_lane_loop loop) {
    __shared__ uint64_t bell, done, began;
    __shared__ int64_t frames_run;
    sluice_lane_receipt *receipt = loop.receipts + blockIdx.x;
    if (threadIdx.x == 0) {
        began = nanoseconds();
        done = acquire(&receipt->ticket);
        frames_run = receipt->frames_run;
    }
    for (;;) {
        if (threadIdx.x == 0)
            bell = blockIdx.x == 0 ? await_doorbell(loop, done, began)
                                   : await_relay(loop, done, began);
        __syncthreads();
        if (bell == 0)
            return;
        int64_t slot = (int64_t)sluice_doorbell_slot(bell);
        function(frame_of(inputs + slot * loop.input_pitch, outputs + slot * loop.output_pitch,
                          (int64_t)sluice_doorbell_ticket(bell) - 1, frames_run));
        __syncthreads();
        if (threadIdx.x == 0) {
            receipt->frames_run = ++frames_run;
            release(&receipt->ticket, done = sluice_doorbell_ticket(bell));
        }
    }
}

} // namespace sluice_lane_parts

/* For the CUDA body of a lane's stage, and not of a task. `function` is copied to the card, so it
 * carries the arguments and the addresses of the state buffers. */
template <typename Function>
sluice_status sluice_lane_launch(const sluice_call *call, const Function &function) {
    const sluice_lane_call *whole = reinterpret_cast<const sluice_lane_call *>(call);
    cudaStream_t stream = static_cast<cudaStream_t>(call->stream);
    const char *input = static_cast<const char *>(call->tiles[SLUICE_LANE_INPUT].data);
    char *output = static_cast<char *>(call->tiles[SLUICE_LANE_OUTPUT].data);
    if (whole->loop.doorbell)
        sluice_lane_parts::run_for_lease<<<whole->blocks, SLUICE_LANE_BLOCK, 0, stream>>>(
            function, input, output, whole->loop);
    else
        sluice_lane_parts::run_once<<<whole->blocks, SLUICE_LANE_BLOCK, 0, stream>>>(
            function, input, output, whole->loop.receipts);
    cudaError_t error = cudaGetLastError();
    if (error == cudaSuccess)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_DEVICE, "CUDA cannot launch a lane's kernel: %s",
                       cudaGetErrorString(error));
}

#endif
