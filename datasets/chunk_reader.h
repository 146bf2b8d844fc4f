/* Serves requests from a chunked dataset, a chunk at a time. */
#ifndef DATASETS_CHUNK_READER_H
#define DATASETS_CHUNK_READER_H

#include "chunk_filters.h"
#include "chunk_locator.h"

typedef struct {
    int64_t shape[SLUICE_MAX_RANK];
    int64_t bytes;    /* of a decoded chunk */
    int64_t capacity; /* of each buffer in the scratch */
    bool decodable;   /* without H5Dread() */
    bool in_place;    /* unfiltered, and rows go from the file straight to the request */
    pipeline filters;
    chunk_locator locator;
} chunk_reader;

/* Also sets the store's granule and scratch_bytes. `shape` is the chunk's, in stored order. */
void chunk_reader_init(chunk_reader *reader, const source *from, const int64_t *shape,
                       sluice_store *store);

/* Takes the lock as needed. */
sluice_status chunk_reader_read(const chunk_reader *reader, const source *from,
                                const sluice_store_request *request);

#endif
