/* HDF5's common filters, undone without HDF5 so that threads can decode side by side. */
#ifndef DATASETS_CHUNK_FILTERS_H
#define DATASETS_CHUNK_FILTERS_H

#include "hdf5_access.h"

typedef struct {
    int count;
    H5Z_filter_t filters[H5Z_MAX_NFILTERS]; /* in the order of writing */
    int64_t element_size;
} pipeline;

/* False if the dataset has a filter other than deflate, LZF, shuffle and fletcher32. */
bool pipeline_read(hid_t creation, int64_t element_size, pipeline *filters);

/* Decoding moves the `bytes` at `data` back and forth between two buffers of `capacity`. */
typedef struct {
    unsigned char *data, *spare;
    int64_t bytes, capacity;
} chunk_buffers;

/* `skipped` has a bit for each filter that this chunk was written without. Damage is
 * SLUICE_ERROR_INPUT with only its cause as the message. Needs no lock. */
sluice_status pipeline_decode(const pipeline *filters, uint32_t skipped, chunk_buffers *chunk);

#endif
