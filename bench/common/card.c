#include "card.h"

#if BENCH_CUDA

#include <cuda_runtime_api.h>

static sluice_status check(cudaError_t error, const char *action) {
    if (error == cudaSuccess)
        return SLUICE_OK;
    cudaGetLastError(); /* or a later call would report it again */
    return sluice_fail(error == cudaErrorMemoryAllocation ? SLUICE_ERROR_MEMORY
                                                          : SLUICE_ERROR_DEVICE,
                       "cannot %s: %s", action, cudaGetErrorString(error));
}

static sluice_status select_card(int card) {
    return check(cudaSetDevice(card), "select the card");
}

static sluice_status wait_for_card(void) {
    return check(cudaDeviceSynchronize(), "finish the card's work");
}

static sluice_status free_bytes(int card, int64_t *bytes) {
    size_t available = 0;
    size_t total = 0;
    SLUICE_TRY(select_card(card));
    SLUICE_TRY(check(cudaMemGetInfo(&available, &total), "ask for the card's free memory"));
    *bytes = (int64_t)available;
    return SLUICE_OK;
}

static sluice_status allocate(int card, int64_t bytes, void **data) {
    SLUICE_TRY(select_card(card));
    return check(cudaMalloc(data, bytes), "allocate card memory");
}

static sluice_status release(int card, void *data) {
    SLUICE_TRY(select_card(card));
    return check(cudaFree(data), "free card memory");
}

static sluice_status copy(int card, void *to, const void *from, int64_t bytes) {
    SLUICE_TRY(select_card(card));
    SLUICE_TRY(check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "copy between host and card"));
    return wait_for_card();
}

static sluice_status pin(int card, void *data, int64_t bytes) {
    SLUICE_TRY(select_card(card));
    return check(cudaHostRegister(data, bytes, cudaHostRegisterPortable), "pin host memory");
}

static sluice_status unpin(int card, void *data) {
    SLUICE_TRY(select_card(card));
    return check(cudaHostUnregister(data), "unpin host memory");
}

const card_functions cuda = {.free_bytes = free_bytes,
                             .allocate = allocate,
                             .release = release,
                             .copy = copy,
                             .pin = pin,
                             .unpin = unpin,
                             .select = select_card,
                             .wait = wait_for_card};

#else

const card_functions cuda = {0};

#endif
