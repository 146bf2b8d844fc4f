#include "chunk_locator.h"

#include "boxes.h"

#include <stdlib.h>
#include <string.h>

/* HDF5 finds a chunk's address by walking its index from the start, at about the cost of reading
 * this many bytes for each chunk of the dataset. Past the point where that exceeds reading the
 * chunk under the lock, addresses are not used, which keeps the total time linear. */
enum { WALK_BYTES_PER_CHUNK = 64 };

enum { MAX_PROBE_BYTES = 8 << 20, COMPARED_BYTES = 4096 };

typedef struct {
    hsize_t index[SLUICE_MAX_RANK];
} chunk_corner;

static chunk_corner corner_for_hdf5(const source *from, const int64_t *corner) {
    chunk_corner converted = {{0}};
    for (int d = 0; d < from->extent.rank; d++)
        converted.index[d] = corner[d];
    return converted;
}

static stored_chunk read_through_hdf5(hid_t dataset, const chunk_corner *corner, void *buffer,
                                      int64_t capacity) {
    hsize_t bytes = 0;
    uint32_t skipped = 0;
    if (H5Dget_chunk_storage_size(dataset, corner->index, &bytes) < 0 || bytes == 0 ||
        bytes > (hsize_t)capacity)
        return (stored_chunk){0};
#if H5_VERSION_GE(2, 0, 0)
    size_t room = capacity;
    herr_t status = H5Dread_chunk2(dataset, H5P_DEFAULT, corner->index, &skipped, buffer, &room);
#else
    herr_t status = H5Dread_chunk(dataset, H5P_DEFAULT, corner->index, &skipped, buffer);
#endif
    return (stored_chunk){.bytes = status < 0 ? 0 : (int64_t)bytes, .skipped_filters = skipped};
}

static bool lies_within(const source *from, haddr_t address, int64_t base, hsize_t bytes) {
    hsize_t room = from->container.bytes - base;
    return address <= room && bytes <= room - address;
}

static bool file_holds(const source *from, haddr_t address, int64_t base, const void *expected,
                       int64_t bytes) {
    char found[COMPARED_BYTES];
    bytes = least(bytes, sizeof found);
    return lies_within(from, address, base, bytes) &&
           source_read_bytes(from, (int64_t)address + base, bytes, found) == SLUICE_OK &&
           memcmp(found, expected, bytes) == 0;
}

/* Whether addresses count the user block depends on HDF5's version, so one chunk is read both
 * ways. Where both match, as a run of zeros would, nothing has been learnt. */
static chunk_locator probe(const source *from, hid_t space) {
    int64_t user_block = from->container.user_block;
    chunk_corner corner = {{0}};
    unsigned skipped = 0;
    haddr_t address = HADDR_UNDEF;
    hsize_t bytes = 0;
    if (H5Dget_chunk_info(from->dataset, space, 0, corner.index, &skipped, &address, &bytes) < 0 ||
        bytes == 0 || bytes > MAX_PROBE_BYTES)
        return (chunk_locator){.by_address = user_block == 0};
    chunk_locator locator = {0};
    void *expected = malloc(bytes);
    if (expected && read_through_hdf5(from->dataset, &corner, expected, (int64_t)bytes).bytes) {
        bool as_given = file_holds(from, address, 0, expected, (int64_t)bytes);
        bool shifted =
            user_block && file_holds(from, address, user_block, expected, (int64_t)bytes);
        locator = (chunk_locator){as_given != shifted, shifted ? user_block : 0};
    }
    free(expected);
    return locator;
}

chunk_locator chunk_locator_for(const source *from, const int64_t *chunk_shape) {
    SCOPED_ID space = H5Dget_space(from->dataset);
    hsize_t limits[SLUICE_MAX_RANK] = {0};
    H5Sget_simple_extent_dims(space, NULL, limits);
    int64_t chunks = 1;
    bool can_grow_inside = false;
    for (int d = 0; d < from->extent.rank; d++) {
        chunks *= (from->extent.shape[d] + chunk_shape[d] - 1) / chunk_shape[d];
        can_grow_inside |= d > 0 && limits[d] != (hsize_t)from->extent.shape[d];
    }
    /* Walking an array index gives wrong corners unless only the first axis can grow. */
    H5D_chunk_index_t index = H5D_CHUNK_IDX_NTYPES;
    H5Dget_chunk_index_type(from->dataset, &index);
    if (can_grow_inside && index != H5D_CHUNK_IDX_BTREE && index != H5D_CHUNK_IDX_BT2)
        return (chunk_locator){0};
    int64_t chunk_bytes = shape_elements(from->extent.rank, chunk_shape) * from->how.from.size;
    return chunks * WALK_BYTES_PER_CHUNK <= chunk_bytes ? probe(from, space) : (chunk_locator){0};
}

stored_chunk chunk_locate(const source *from, const chunk_locator *locator, const int64_t *corner) {
    chunk_corner at = corner_for_hdf5(from, corner);
    unsigned skipped = 0;
    haddr_t address = HADDR_UNDEF;
    hsize_t bytes = 0;
    hdf5_lock();
    herr_t status = H5Dget_chunk_info_by_coord(from->dataset, at.index, &skipped, &address, &bytes);
    hdf5_unlock();
    if (status < 0 || !lies_within(from, address, locator->address_base, bytes))
        return (stored_chunk){0};
    return (stored_chunk){(int64_t)bytes, (int64_t)address + locator->address_base, skipped};
}

sluice_status chunk_fetch(const source *from, const chunk_locator *locator, const int64_t *corner,
                          void *buffer, int64_t capacity, stored_chunk *chunk) {
    if (!locator->by_address) {
        chunk_corner at = corner_for_hdf5(from, corner);
        hdf5_lock();
        *chunk = read_through_hdf5(from->dataset, &at, buffer, capacity);
        hdf5_unlock();
        return source_check_length(from);
    }
    *chunk = chunk_locate(from, locator, corner);
    if (chunk->bytes > capacity)
        chunk->bytes = 0;
    return chunk->bytes ? source_read_bytes(from, chunk->offset, chunk->bytes, buffer) : SLUICE_OK;
}
