#include "mix.h"

struct mix_launch {
    sluice_tile tiles[MIX_MAX_TILES];
    int count;
    mix_arguments arguments;
};

__global__ void mix_kernel(mix_launch job) {
    for (int t = 0; t < job.count; t++)
        if (job.arguments.access[t] != SLUICE_READ)
            for (int64_t i = threadIdx.x; i < tile_volume(&job.tiles[t]); i += blockDim.x)
                mix_element(job.tiles, job.count, &job.arguments, t, i);
}

sluice_status mix_on_card(const sluice_call *call) {
    mix_launch job = {{}, call->tile_count, *(const mix_arguments *)call->arguments};
    for (int t = 0; t < job.count; t++)
        job.tiles[t] = call->tiles[t];
    mix_kernel<<<1, 128, 0, (cudaStream_t)call->stream>>>(job);
    cudaError_t error = cudaGetLastError();
    return error == cudaSuccess ? SLUICE_OK
                                : sluice_fail(SLUICE_ERROR_DEVICE, "%s", cudaGetErrorString(error));
}
