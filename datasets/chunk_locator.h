/* Gets at chunks as they are stored: by their place in the file where that is quick to find and
 * can be trusted, else through HDF5. */
#ifndef DATASETS_CHUNK_LOCATOR_H
#define DATASETS_CHUNK_LOCATOR_H

#include "source.h"

typedef struct {
    bool by_address;
    int64_t address_base; /* what this HDF5 leaves out of the addresses that it reports */
} chunk_locator;

chunk_locator chunk_locator_for(const source *from, const int64_t *chunk_shape);

typedef struct {
    int64_t bytes;  /* 0 if it is unwritten or otherwise best left to H5Dread() */
    int64_t offset; /* in the file */
    uint32_t skipped_filters;
} stored_chunk;

/* For a locator that goes by address. Takes the lock. */
stored_chunk chunk_locate(const source *from, const chunk_locator *locator, const int64_t *corner);

/* Reads the chunk at `corner` if it fits in `capacity`. Takes the lock. */
sluice_status chunk_fetch(const source *from, const chunk_locator *locator, const int64_t *corner,
                          void *buffer, int64_t capacity, stored_chunk *chunk);

#endif
