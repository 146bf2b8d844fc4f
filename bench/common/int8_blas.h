/* cuBLASLt's product of bytes, summed in 32 bits. It is the ceiling that the library's own
 * product is judged by, so it shares no code with that, and offers every algorithm. */
#ifndef BENCH_INT8_BLAS_H
#define BENCH_INT8_BLAS_H

#include <sluice/status.h>
#include <stdint.h>

/* c = a^T b on a card, dense and column-major: a and b are depth x edge. */
typedef struct {
    int card;
    int64_t edge, depth;
    void *a, *b, *c;
} int8_product;

typedef struct {
    /* Counts the algorithms that the library proposes. Close a handle after a failure too. */
    sluice_status (*open)(const int8_product *product, void **handle, int *algorithm_count);
    /* Times `calls` products, queued one behind the other. */
    sluice_status (*run)(void *handle, int algorithm, int calls, double *seconds);
    void (*close)(void *handle);
} int8_blas_functions;

/* Empty in a build without CUDA, where no card is ever found. */
extern const int8_blas_functions int8_blas;

#endif
