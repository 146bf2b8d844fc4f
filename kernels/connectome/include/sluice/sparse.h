/* Where the entries of a sparse result go. Link with libsluice_connectome. */
#ifndef SLUICE_SPARSE_H
#define SLUICE_SPARSE_H

#include <sluice/array.h>

/* Takes the entries of a CSR matrix in order, a piece at a time. `extend` gives two arrays of one
 * axis for the next `count` entries, at least 1: i32 indices, and data of the type that the kernel
 * names. The kernel fills and destroys both before it calls again or returns. */
typedef struct {
    void *self;
    sluice_status (*extend)(void *self, sluice_context *context, int64_t count,
                            sluice_array **indices, sluice_array **data);
} sluice_sparse_sink;

/* Entries in host memory. Start from zeros, which are for f32, or set `type` to SLUICE_I32. */
typedef struct {
    sluice_type type;
    int32_t *indices;
    union {
        float *data;
        int32_t *counts;
    };
    int64_t count;
    int64_t capacity;
} sluice_sparse_entries;

SLUICE_API sluice_sparse_sink sluice_sparse_entries_sink(sluice_sparse_entries *entries);
SLUICE_API void sluice_sparse_entries_free(sluice_sparse_entries *entries);

#endif
