#include "chunk_reader.h"

#include "boxes.h"

#include <assert.h>
#include <string.h>

/* Shorter rows are quicker to copy than to scatter with a system call. */
enum { MIN_IN_PLACE_ROW_BYTES = 2048 };

/* An unfiltered chunk larger than this is no reason to make tiles as large. */
enum { MAX_IN_PLACE_GRANULE_BYTES = 8 << 20 };

/* The header of a thread's scratch: the chunk that it met last. */
typedef struct {
    bool valid;
    int64_t corner[SLUICE_MAX_RANK];
    int64_t at; /* in place, its offset in the file or -1; else in the scratch */
} last_chunk;

static_assert(sizeof(last_chunk) <= SLUICE_SCRATCH_HEADER, "the header holds it");

void chunk_reader_init(chunk_reader *reader, const source *from, const int64_t *shape,
                       sluice_store *store) {
    int rank = from->extent.rank;
    int64_t size = from->how.from.size;
    SCOPED_ID creation = H5Dget_create_plist(from->dataset);
    *reader = (chunk_reader){.bytes = shape_elements(rank, shape) * size};
    for (int d = 0; d < rank; d++) {
        reader->shape[d] = shape[d];
        store->granule[d] = least(shape[d], from->extent.shape[d]);
    }
    reader->decodable = from->as_stored && pipeline_read(creation, size, &reader->filters);
    if (reader->decodable)
        reader->locator = chunk_locator_for(from, shape);
    bool filtered = reader->decodable && reader->filters.count > 0;
    reader->in_place =
        reader->locator.by_address && !filtered && shape[rank - 1] * size >= MIN_IN_PLACE_ROW_BYTES;
    if (reader->in_place) {
        if (reader->bytes > MAX_IN_PLACE_GRANULE_BYTES)
            shape_fit(rank, store->granule, LEAST_READ_BYTES / size, store->granule);
        store->scratch_bytes = SLUICE_SCRATCH_HEADER + STAGING_BYTES;
        return;
    }
    /* Deflate makes noise a little longer, and a checksum adds to it. */
    reader->capacity = round_up(reader->bytes + (filtered ? reader->bytes / 256 + 256 : 0), 64);
    store->scratch_bytes = SLUICE_SCRATCH_HEADER + (filtered ? 2 : 1) * reader->capacity;
}

static sluice_status read_whole_chunk(const chunk_reader *reader, const source *from,
                                      const int64_t *corner, void *buffer) {
    sluice_box box = {0};
    for (int d = 0; d < from->extent.rank; d++) {
        box.lo[d] = corner[d];
        box.hi[d] = least(corner[d] + reader->shape[d], from->extent.shape[d]);
    }
    return source_read_box(from, &box, reader->shape, buffer);
}

/* Leaves the chunk's elements in the scratch, at the offset `at`. */
static sluice_status load_chunk(const chunk_reader *reader, const source *from,
                                const int64_t *corner, unsigned char *scratch, int64_t *at) {
    unsigned char *first = scratch + SLUICE_SCRATCH_HEADER;
    stored_chunk stored = {0};
    *at = SLUICE_SCRATCH_HEADER;
    if (reader->decodable)
        SLUICE_TRY(chunk_fetch(from, &reader->locator, corner, first, reader->capacity, &stored));
    if (stored.bytes == 0)
        return read_whole_chunk(reader, from, corner, first);

    chunk_buffers chunk = {first, first + reader->capacity, stored.bytes, reader->capacity};
    sluice_status status = pipeline_decode(&reader->filters, stored.skipped_filters, &chunk);
    if (status != SLUICE_OK)
        return status == SLUICE_ERROR_INPUT ? source_fail(from, corner, sluice_last_error())
                                            : status;
    if (chunk.bytes != reader->bytes)
        return source_fail(from, corner, "the chunk has the wrong length");
    *at = chunk.data - scratch;
    return SLUICE_OK;
}

static sluice_status move_to_chunk(const chunk_reader *reader, const source *from,
                                   const int64_t *corner, void *scratch) {
    last_chunk *last = scratch;
    if (last->valid && memcmp(last->corner, corner, sizeof last->corner) == 0)
        return SLUICE_OK;
    last->valid = false;
    if (reader->in_place) {
        stored_chunk stored = chunk_locate(from, &reader->locator, corner);
        last->at = stored.bytes == reader->bytes ? stored.offset : -1;
    } else {
        SLUICE_TRY(load_chunk(reader, from, corner, scratch, &last->at));
    }
    memcpy(last->corner, corner, sizeof last->corner);
    last->valid = true;
    return SLUICE_OK;
}

static sluice_status read_within_chunk(const chunk_reader *reader, const source *from,
                                       const int64_t *corner, const sluice_store_request *request) {
    SLUICE_TRY(move_to_chunk(reader, from, corner, request->scratch));
    int64_t at = ((const last_chunk *)request->scratch)->at;
    if (reader->in_place)
        return at < 0 ? source_read_staged(from, request)
                      : source_read_block(from, at, corner, reader->shape, request);
    int rank = from->extent.rank;
    int64_t strides[SLUICE_MAX_RANK];
    dense_strides(rank, reader->shape, strides);
    at += index_offset(rank, request->box.lo, corner, strides) * from->how.from.size;
    convert_box(&from->how, rank, request, (const char *)request->scratch + at, strides);
    return SLUICE_OK;
}

sluice_status chunk_reader_read(const chunk_reader *reader, const source *from,
                                const sluice_store_request *request) {
    for (grid_walk walk =
             grid_walk_start(from->extent.rank, &request->box, zero_index, reader->shape);
         !walk.done; grid_walk_next(&walk)) {
        sluice_store_request part = request_part(request, &from->extent, &walk.piece);
        SLUICE_TRY(read_within_chunk(reader, from, walk.corner, &part));
    }
    return SLUICE_OK;
}
