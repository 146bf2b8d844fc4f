#include "source.h"

#include "boxes.h"
#include "text.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

sluice_status source_fail(const source *from, const int64_t *corner, const char *cause) {
    char index[128] = "";
    for (int d = 0; d < from->extent.rank; d++)
        APPEND(index, "%s%" PRId64, d ? ", " : "", corner[d]);
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "%s is corrupt at the stored index (%s): %s; copy or write the file again",
                       from->name, index, cause);
}

sluice_status source_check_length(const source *from) {
    struct stat status;
    if (fstat(from->container.descriptor, &status) == 0 && status.st_size < from->container.bytes)
        return sluice_fail(SLUICE_ERROR_INPUT, "%s: the file was truncated while it was being read",
                           from->name);
    return SLUICE_OK;
}

sluice_status source_read_bytes(const source *from, int64_t offset, int64_t bytes, void *buffer) {
    sluice_flat_file file = {
        from->container.descriptor, offset, {SLUICE_U8, 1, {bytes}}, from->name};
    sluice_store_request request = {.box.hi = {bytes}, .data = buffer, .strides = {1}};
    return sluice_flat_file_read(&file, &request);
}

sluice_status source_read_box(const source *from, const sluice_box *box, const int64_t *shape,
                              void *buffer) {
    int rank = from->extent.rank;
    hsize_t start[SLUICE_MAX_RANK], count[SLUICE_MAX_RANK], room[SLUICE_MAX_RANK];
    static const hsize_t zero[SLUICE_MAX_RANK];
    for (int d = 0; d < rank; d++) {
        start[d] = box->lo[d];
        count[d] = box->hi[d] - box->lo[d];
        room[d] = shape[d];
    }
    /* Where nothing was written and there is no fill value, HDF5 leaves the buffer as it is. */
    memset(buffer, 0, shape_elements(rank, shape) * from->how.from.size);

    sluice_status status = SLUICE_OK;
    hdf5_lock();
    hid_t stored = H5Dget_space(from->dataset), memory = H5Screate_simple(rank, room, NULL);
    if (H5Sget_simple_extent_type(stored) != H5S_SCALAR)
        H5Sselect_hyperslab(stored, H5S_SELECT_SET, start, NULL, count, NULL);
    H5Sselect_hyperslab(memory, H5S_SELECT_SET, zero, NULL, count, NULL);
    if (H5Dread(from->dataset, from->memory_type, memory, stored, H5P_DEFAULT, buffer) < 0)
        status = source_fail(from, box->lo, hdf5_cause());
    hdf5_release(&memory);
    hdf5_release(&stored);
    status = hdf5_unlock_reader(status, from->name);
    SLUICE_TRY(source_check_length(from));
    return status;
}

/* Reads `box` of a block, unconverted, to a dense buffer. */
static sluice_status read_stored_box(const source *from, const sluice_flat_file *block,
                                     const sluice_box *box, void *buffer) {
    int last = from->extent.rank - 1;
    sluice_flat_file bytes = *block;
    sluice_store_request request = {.box = *box, .data = buffer};
    bytes.extent.type = SLUICE_U8;
    bytes.extent.shape[last] *= from->how.from.size;
    request.box.lo[last] *= from->how.from.size;
    request.box.hi[last] *= from->how.from.size;
    int64_t shape[SLUICE_MAX_RANK];
    box_shape(last + 1, &request.box, shape);
    dense_strides(last + 1, shape, request.strides);
    return sluice_flat_file_read(&bytes, &request);
}

/* From `block`, or through HDF5 if that is NULL. */
static sluice_status read_and_convert(const source *from, const sluice_flat_file *block,
                                      const sluice_store_request *request) {
    int rank = from->extent.rank;
    void *staging = (char *)request->scratch + SLUICE_SCRATCH_HEADER;
    int64_t shape[SLUICE_MAX_RANK], step[SLUICE_MAX_RANK], strides[SLUICE_MAX_RANK];
    box_shape(rank, &request->box, shape);
    shape_fit(rank, shape, STAGING_BYTES / from->how.from.size, step);
    for (grid_walk walk = grid_walk_start(rank, &request->box, request->box.lo, step); !walk.done;
         grid_walk_next(&walk)) {
        box_shape(rank, &walk.piece, shape);
        dense_strides(rank, shape, strides);
        SLUICE_TRY(block ? read_stored_box(from, block, &walk.piece, staging)
                         : source_read_box(from, &walk.piece, shape, staging));
        sluice_store_request part = request_part(request, &from->extent, &walk.piece);
        convert_box(&from->how, rank, &part, staging, strides);
    }
    return SLUICE_OK;
}

sluice_status source_read_staged(const source *from, const sluice_store_request *request) {
    return read_and_convert(from, NULL, request);
}

/* A box that is narrower than its block is a short read from each row, which leaves a disk mostly
 * idle. So rows are cut into stretches of SEEK_BYTES, and the box in which a stretch starts has the
 * kernel fetch all of it, for all its rows at once; the next boxes find it in the page cache. */
static void read_ahead(const sluice_flat_file *block, const sluice_box *box, int64_t size) {
    const int64_t *shape = block->extent.shape;
    int axis = block->extent.rank - 1;
    while (axis > 0 && box->hi[axis] - box->lo[axis] == shape[axis])
        axis--;
    int64_t strides[SLUICE_MAX_RANK];
    dense_strides(block->extent.rank, shape, strides);
    int64_t step = strides[axis] * size;
    int64_t start = round_up(box->lo[axis] * step, SEEK_BYTES);
    int64_t end = least(round_up(box->hi[axis] * step, SEEK_BYTES), shape[axis] * step);
    if (axis == 0 || start >= end)
        return;
    for (grid_walk row = index_walk_start(axis, box); !row.done; grid_walk_next(&row)) {
        int64_t at = block->offset + index_offset(axis, row.corner, zero_index, strides) * size;
        posix_fadvise(block->descriptor, at + start, end - start, POSIX_FADV_WILLNEED);
    }
}

sluice_status source_read_block(const source *from, int64_t offset, const int64_t *corner,
                                const int64_t *shape, const sluice_store_request *request) {
    sluice_flat_file block = {from->container.descriptor, offset, from->extent, from->name};
    sluice_store_request within = *request;
    for (int d = 0; d < from->extent.rank; d++) {
        block.extent.shape[d] = shape[d];
        within.box.lo[d] -= corner[d];
        within.box.hi[d] -= corner[d];
    }
    read_ahead(&block, &within.box, from->how.from.size);
    return from->how.plain_copy ? sluice_flat_file_read(&block, &within)
                                : read_and_convert(from, &block, &within);
}
