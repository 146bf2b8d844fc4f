/* An open dataset, and the two ways to its elements: the file's bytes, and HDF5. */
#ifndef DATASETS_SOURCE_H
#define DATASETS_SOURCE_H

#include "convert.h"
#include "hdf5_access.h"

/* Reads that convert go through this much scratch, after its header, which stays in the cache. */
#define STAGING_BYTES ((int64_t)512 << 10)

typedef struct {
    char *name; /* FILE:/path */
    hid_t dataset;
    hid_t memory_type; /* what H5Dread() is asked for: how.from */
    bool as_stored;    /* how.from is also what the file holds */
    hdf5_container container;
    sluice_extent extent; /* in stored order */
    conversion how;
} source;

/* Serves a request from the dense block of `shape` that is at `offset` in the file and starts at
 * the dataset's index `corner`. Needs no lock. */
sluice_status source_read_block(const source *from, int64_t offset, const int64_t *corner,
                                const int64_t *shape, const sluice_store_request *request);

/* Reads `box` to the start of a dense buffer of `shape`, unconverted. Takes the lock. */
sluice_status source_read_box(const source *from, const sluice_box *box, const int64_t *shape,
                              void *buffer);

/* Serves a request with source_read_box(). */
sluice_status source_read_staged(const source *from, const sluice_store_request *request);

/* Needs no lock. */
sluice_status source_read_bytes(const source *from, int64_t offset, int64_t bytes, void *buffer);

/* HDF5 reads zeros past the end of a file that has shrunk, so this follows each of its reads. */
sluice_status source_check_length(const source *from);

/* Fails for damage found at the stored index `corner`. */
sluice_status source_fail(const source *from, const int64_t *corner, const char *cause);

#endif
