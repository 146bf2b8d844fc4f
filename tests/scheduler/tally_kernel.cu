#include "tally.h"

#include <sluice/lane_kernel.cuh>

namespace {

struct tally_frame {
    tally_arguments arguments;
    int64_t *sums;

    __device__ void operator()(const sluice_lane_frame &frame) const {
        const int64_t counts[] = {frame.number, frame.frames_run};
        for (int64_t i = frame.thread; i < arguments.count; i += frame.threads)
            tally_element(&arguments, (const int64_t *)frame.input, sums, (int64_t *)frame.output,
                          counts, i);
    }
};

__global__ void scale(int64_t *to, const int64_t *from, int64_t factor, int64_t count) {
    for (int64_t i = threadIdx.x; i < count; i += blockDim.x)
        to[i] = factor * from[i];
}

} // namespace

sluice_status tally_on_card(const sluice_call *call) {
    return sluice_lane_launch(call, tally_frame{*(const tally_arguments *)call->arguments,
                                                (int64_t *)call->tiles[SLUICE_LANE_STATE].data});
}

sluice_status negate_on_card(const sluice_call *call) {
    const sluice_tile *output = &call->tiles[SLUICE_LANE_OUTPUT];
    int64_t *values = (int64_t *)output->data, *workspace = (int64_t *)call->workspace;
    cudaStream_t stream = (cudaStream_t)call->stream;
    scale<<<1, 256, 0, stream>>>(workspace, values, -1, output->shape[0]);
    scale<<<1, 256, 0, stream>>>(values, workspace, 1, output->shape[0]);
    return cudaGetLastError() == cudaSuccess ? SLUICE_OK
                                             : sluice_fail(SLUICE_ERROR_DEVICE, "no launch");
}
