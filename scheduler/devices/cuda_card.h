/* What the two halves of the CUDA backend share. */
#ifndef SLUICE_CUDA_CARD_H
#define SLUICE_CUDA_CARD_H

#include "backend.h"

#include <cuda_runtime_api.h>

extern const lane_support cuda_lanes;

/* Of the driver, once a card is open. NULL if the driver is too old to have it. */
void *cuda_symbol(const char *name);

int cuda_ordinal(const void *self);
sluice_status cuda_fill(void *self, void *to, const void *from, int64_t bytes);

/* Remembers an error after which no CUDA work of this process succeeds, on any card. */
void cuda_note_error(cudaError_t error);

static inline sluice_status checked(cudaError_t error, const char *doing) {
    if (error == cudaSuccess)
        return SLUICE_OK;
    cudaGetLastError();
    cuda_note_error(error);
    return sluice_fail(SLUICE_ERROR_DEVICE, "CUDA cannot %s: %s", doing, cudaGetErrorString(error));
}

#endif
