#include "rows.h"

#include <errno.h>
#include <sluice/store.h>
#include <sys/uio.h>

enum { MAX_VECTORS = 1024 };

/* Moves a stretch of the file, from `position` on, to or from the pieces of memory. */
static sluice_status move_all(const sluice_flat_file *file, bool writing, struct iovec *pieces,
                              int count, int64_t position) {
    while (count > 0) {
        ssize_t moved = writing ? pwritev(file->descriptor, pieces, count, position)
                                : preadv(file->descriptor, pieces, count, position);
        if (moved < 0 && errno == EINTR)
            continue;
        if (moved < 0)
            return sluice_fail(SLUICE_ERROR_IO, "%s: cannot %s: %s", file->name,
                               writing ? "write" : "read", strerror(errno));
        if (moved == 0)
            return sluice_fail(SLUICE_ERROR_INPUT, "%s: the file is truncated before byte %lld",
                               file->name, (long long)position);
        position += moved;
        for (; count > 0 && (size_t)moved >= pieces->iov_len; pieces++, count--)
            moved -= (ssize_t)pieces->iov_len;
        if (count > 0)
            *pieces = (struct iovec){(char *)pieces->iov_base + moved, pieces->iov_len - moved};
    }
    return SLUICE_OK;
}

static sluice_status serve(const sluice_flat_file *file, const sluice_store_request *request,
                           bool writing) {
    int64_t element_bytes = sluice_type_size(file->extent.type);
    sluice_box whole = box_of_shape(file->extent.rank, file->extent.shape);
    sluice_box box = whole;
    int64_t strides[AXES];
    box_dense_strides(&whole, strides);
    int64_t start = file->offset;
    for (int d = 0; d < file->extent.rank; d++) {
        box.hi[d] = box_length(&request->box, d);
        start += request->box.lo[d] * strides[d] * element_bytes;
    }
    if (box_volume(&box) == 0)
        return SLUICE_OK;

    rows walk = rows_first(&box, element_bytes, (const int64_t *[]){strides, request->strides}, 2);
    int64_t runs_a_call = walk.pitch[0] == walk.run_bytes ? MAX_VECTORS : 1;
    struct iovec pieces[MAX_VECTORS];
    do {
        for (int64_t first = 0; first < walk.count; first += runs_a_call) {
            int count = (int)least(runs_a_call, walk.count - first);
            char *memory = (char *)request->data + walk.offset[1] + first * walk.pitch[1];
            for (int i = 0; i < count; i++)
                pieces[i] = (struct iovec){memory + i * walk.pitch[1], (size_t)walk.run_bytes};
            SLUICE_TRY(move_all(file, writing, pieces, count,
                                start + walk.offset[0] + first * walk.pitch[0]));
        }
    } while (rows_next(&walk));
    return SLUICE_OK;
}

sluice_status sluice_flat_file_read(const sluice_flat_file *file,
                                    const sluice_store_request *request) {
    return serve(file, request, false);
}

sluice_status sluice_flat_file_write(const sluice_flat_file *file,
                                     const sluice_store_request *request) {
    return serve(file, request, true);
}
