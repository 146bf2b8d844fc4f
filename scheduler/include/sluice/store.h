/* Stores put an array in a file, or anywhere else that boxes can be read from and written to. */
#ifndef SLUICE_STORE_H
#define SLUICE_STORE_H

#include <sluice/array.h>

#define SLUICE_SCRATCH_HEADER 128

/* A request for one box, in the array's element type. Requests are usually a few MiB. */
typedef struct {
    sluice_box box;
    void *data;                       /* host memory: the box's first element */
    int64_t strides[SLUICE_MAX_RANK]; /* in elements; the last axis has stride 1 */
    /* `scratch_bytes` for this thread alone. Either it is as the thread's previous request to this
     * store left it, or its first SLUICE_SCRATCH_HEADER bytes are zero: a store can keep a decoded
     * chunk in it. Requests within one granule come from one thread in a row. */
    void *scratch;
} sluice_store_request;

/* The runtime's file threads call `read` and `write` at once, on boxes that do not conflict. */
typedef struct {
    void *self;
    sluice_status (*read)(void *self, const sluice_store_request *request);
    sluice_status (*write)(void *self, const sluice_store_request *request); /* NULL: read-only */
    void (*close)(void *self);        /* optional; called when the array is gone */
    int64_t granule[SLUICE_MAX_RANK]; /* a smaller box costs as much: a chunk, or a seek's worth */
    int64_t scratch_bytes;            /* counted in the host budget */
} sluice_store;

/* The store's axes run from slowest to fastest; take a view for another order. On failure the store
 * is not closed. */
SLUICE_API sluice_status sluice_array_from_store(sluice_context *context,
                                                 const sluice_extent *extent,
                                                 const sluice_store *store, sluice_array **array);

/* A dense row-major array at `offset` in an open file. */
typedef struct {
    int descriptor;
    int64_t offset;
    sluice_extent extent;
    const char *name; /* for messages */
} sluice_flat_file;

/* Serve a request with as few system calls as its rows allow. Reading past the end is an error. */
SLUICE_API sluice_status sluice_flat_file_read(const sluice_flat_file *file,
                                               const sluice_store_request *request);
SLUICE_API sluice_status sluice_flat_file_write(const sluice_flat_file *file,
                                                const sluice_store_request *request);

/* Copies `shape` elements between two strided places in host memory. Strides are in elements. */
SLUICE_API void sluice_copy_strided(const sluice_extent *extent, void *to,
                                    const int64_t *to_strides, const void *from,
                                    const int64_t *from_strides);

/* One of that copy's `shares`, counted from 0, which as many threads may do at once. */
SLUICE_API void sluice_copy_share(const sluice_extent *extent, void *to, const int64_t *to_strides,
                                  const void *from, const int64_t *from_strides, int share,
                                  int shares);

#endif
