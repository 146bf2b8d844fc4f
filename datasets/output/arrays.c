/* Datasets of an output as arrays. HDF5 only lays them out; their elements go straight to the file.
 */
#include "boxes.h"
#include "objects.h"
#include "text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Shorter rows are left in the page cache, to go out together with their neighbours. */
enum { MIN_WRITE_BEHIND_BYTES = 16 << 10 };

typedef struct {
    sluice_output *output;
    sluice_flat_file flat; /* with a descriptor of its own, should it outlive the output */
    bool is_spool;         /* which need never reach the disk */
    int64_t stretch_count;
    file_stretch stretches[];
} output_array;

/* Starts a box on its way to the disk, so that little is left for the commit's fsync. */
static void write_behind(const sluice_flat_file *flat, const sluice_box *box) {
    int rank = flat->extent.rank;
    int64_t size = sluice_type_size(flat->extent.type), run = size;
    int64_t strides[SLUICE_MAX_RANK], last[SLUICE_MAX_RANK];
    dense_strides(rank, flat->extent.shape, strides);
    for (int d = rank - 1; d >= 0; d--) {
        last[d] = box->hi[d] - 1;
        if (run == strides[d] * size)
            run *= box->hi[d] - box->lo[d];
    }
    if (run >= MIN_WRITE_BEHIND_BYTES)
        sync_file_range(flat->descriptor,
                        flat->offset + index_offset(rank, box->lo, zero_index, strides) * size,
                        (index_offset(rank, last, box->lo, strides) + 1) * size,
                        SYNC_FILE_RANGE_WRITE);
}

static sluice_status write_in_turn(sluice_output *output, const sluice_flat_file *flat,
                                   const sluice_store_request *request) {
    pthread_mutex_lock(&output->writing);
    sluice_status status = sluice_flat_file_write(flat, request);
    pthread_mutex_unlock(&output->writing);
    if (status != SLUICE_OK)
        output->failed = true;
    return status;
}

sluice_status output_write_box(sluice_output *output, const sluice_flat_file *flat,
                               const sluice_store_request *request) {
    SLUICE_TRY(write_in_turn(output, flat, request));
    write_behind(flat, &request->box);
    return SLUICE_OK;
}

static sluice_status serve(const output_array *array, const sluice_store_request *request,
                           bool writing) {
    sluice_flat_file flat = array->flat;
    for (int64_t i = 0; i < array->stretch_count; i++) {
        const file_stretch *stretch = &array->stretches[i];
        sluice_box box = request->box;
        box.lo[0] = most(box.lo[0], stretch->first);
        box.hi[0] = least(box.hi[0], stretch->end);
        if (box.lo[0] >= box.hi[0])
            continue;
        sluice_store_request part = request_part(request, &flat.extent, &box);
        flat.offset = stretch->origin;
        if (!writing)
            SLUICE_TRY(sluice_flat_file_read(&flat, &part));
        else if (array->is_spool)
            SLUICE_TRY(write_in_turn(array->output, &flat, &part));
        else
            SLUICE_TRY(output_write_box(array->output, &flat, &part));
    }
    return SLUICE_OK;
}

static sluice_status write_array(void *self, const sluice_store_request *request) {
    return serve(self, request, true);
}

static sluice_status read_array(void *self, const sluice_store_request *request) {
    return serve(self, request, false);
}

static void close_array(void *self) {
    output_array *array = self;
    close(array->flat.descriptor);
    output_release(array->output);
    free(array);
}

sluice_status output_open_array(sluice_output *output, sluice_context *context, int descriptor,
                                const sluice_extent *stored, const file_stretch *stretches,
                                int64_t stretch_count, sluice_array **array) {
    output_array *made = malloc(sizeof *made + stretch_count * sizeof *stretches);
    if (!made)
        return out_of_memory();
    int own = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    if (own < 0) {
        free(made);
        return output_fail_to_write(output);
    }
    bool is_spool = descriptor != sluice_new_file_descriptor(output->file);
    *made = (output_array){output, {own, 0, *stored, output->path}, is_spool, stretch_count};
    memcpy(made->stretches, stretches, stretch_count * sizeof *stretches);
    output->holders++;
    sluice_store store = {
        .self = made, .read = read_array, .write = write_array, .close = close_array};
    shape_fit(stored->rank, stored->shape, SEEK_BYTES / sluice_type_size(stored->type),
              store.granule);
    return array_over_store(context, stored, &store, output->order == SLUICE_ORDER_FORTRAN, array);
}

static sluice_status lay_out(sluice_output *output, const sluice_extent *extent,
                             new_dataset *added) {
    SLUICE_TRY(stored_extent(output, added->path, extent, &added->extent));
    int64_t bytes = stored_bytes(&added->extent);
    output->has_short_array |= bytes < ALIGNMENT && !output_is_shared(output);
    return output_edit(output, bytes, add_dataset, added);
}

static sluice_status open_laid_out(sluice_output *output, sluice_context *context,
                                   const new_dataset *added, sluice_array **array) {
    int64_t bytes = stored_bytes(&added->extent);
    struct {
        int64_t offset, bytes;
    } place = {added->offset, bytes};
    SLUICE_TRY(sluice_ranks_broadcast(output->ranks, 0, &place, sizeof place));
    if (place.bytes != bytes)
        return sluice_fail(SLUICE_ERROR_INPUT, "the ranks differ on the size of %s:%s",
                           output->path, added->path);
    const file_stretch whole = {0, added->extent.shape[0], place.offset};
    return output_open_array(output, context, sluice_new_file_descriptor(output->file),
                             &added->extent, &whole, 1, array);
}

sluice_status sluice_output_add(sluice_output *output, sluice_context *context, const char *dataset,
                                const sluice_extent *extent, sluice_array **array) {
    *array = NULL;
    new_dataset added = {.path = dataset};
    sluice_status own = lay_out(output, extent, &added);
    sluice_status status = sluice_ranks_agree(output->ranks, own);
    if (status == SLUICE_OK)
        status = sluice_ranks_agree(output->ranks, open_laid_out(output, context, &added, array));
    if (status == SLUICE_OK)
        return SLUICE_OK;
    if (own == SLUICE_OK && output_is_edited_here(output))
        output->failed = true; /* the file has a dataset that nothing can fill */
    sluice_array_destroy(*array);
    *array = NULL;
    return status;
}
