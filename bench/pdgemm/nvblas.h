/* NVBLAS in this process. It reads its settings as it is loaded, and logs to the scratch folder. */
#ifndef BENCH_PDGEMM_NVBLAS_H
#define BENCH_PDGEMM_NVBLAS_H

#include "machine.h"

typedef struct {
    const char *library;
    int64_t tile;
    bool pins; /* every operand, in every call */
} nvblas_settings;

sluice_status nvblas_load(const nvblas_settings *settings, const machine *found, void **library);

/* The products in its log so far: on a card, and all. Fails if the log has an error. */
sluice_status nvblas_count_calls(int64_t counts[2]);

#endif
