#include "clear.h"

#include <sizes.h>
#include <string.h>

#if SLUICE_HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

enum { UNIT_BYTES = 4096 };

static void clear_on_host(const void *parameters, int64_t from, int64_t to) {
    const sluice_tile *tile = parameters;
    int64_t end = least(to * UNIT_BYTES, tile->shape[0] * sluice_type_size(tile->type));
    memset((char *)tile->data + from * UNIT_BYTES, 0, end - from * UNIT_BYTES);
}

sluice_status clear_tile(executor where, const sluice_tile *tile) {
    int64_t bytes = tile->shape[0] * sluice_type_size(tile->type);
#if SLUICE_HAVE_CUDA
    if (where.on_card) {
        cudaError_t error = cudaMemsetAsync(tile->data, 0, bytes, where.call->stream);
        return error == cudaSuccess
                   ? SLUICE_OK
                   : sluice_fail(SLUICE_ERROR_DEVICE, "CUDA cannot clear a tile: %s",
                                 cudaGetErrorString(error));
    }
#endif
    return run_teams(where, &(team_kernel){clear_on_host, NULL}, tile, divide_up(bytes, UNIT_BYTES),
                     UNIT_BYTES / 16);
}
