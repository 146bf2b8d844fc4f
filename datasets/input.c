/* Opens a dataset as an array, with the quickest reader that its storage allows. */
#include "boxes.h"
#include "chunk_reader.h"
#include "input_file.h"
#include "inspect.h"
#include "text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    source from;
    int64_t offset; /* of contiguous data */
    chunk_reader chunks;
} input;

static sluice_status read_contiguous(void *self, const sluice_store_request *request) {
    const input *in = self;
    return source_read_block(&in->from, in->offset, zero_index, in->from.extent.shape, request);
}

static sluice_status read_chunked(void *self, const sluice_store_request *request) {
    const input *in = self;
    return chunk_reader_read(&in->chunks, &in->from, request);
}

static sluice_status read_through_hdf5(void *self, const sluice_store_request *request) {
    const input *in = self;
    return source_read_staged(&in->from, request);
}

static void close_input(void *self) {
    input *in = self;
    hdf5_lock();
    hdf5_release(&in->from.memory_type);
    hdf5_release(&in->from.dataset);
    hdf5_unlock();
    free(in->from.name);
    free(in);
}

static number_kind kind_of(sluice_type type) {
    switch (part_type(type)) {
    case SLUICE_F32:
        return NUMBER_F32;
    case SLUICE_F64:
        return NUMBER_F64;
    case SLUICE_U8:
        return NUMBER_U8;
    case SLUICE_I32:
        return NUMBER_I32;
    case SLUICE_I64:
        return NUMBER_I64;
    default:
        return NUMBER_OTHER;
    }
}

/* HDF5 matches the members of compounds by their names. */
static hid_t memory_type_for(const inspection *found, sluice_type type) {
    if (!found->format.is_complex)
        return hdf5_type_of(type);
    SCOPED_ID part = hdf5_type_of(part_type(type));
    return hdf5_complex_of(part, found->members);
}

/* HDF5 converts only what convert_box() cannot: unusual formats, and anything to an integer. */
static sluice_status plan_conversion(source *from, const inspection *found, sluice_type type) {
    bool to_complex = type != part_type(type);
    bool to_float = to_complex || type == SLUICE_F32 || type == SLUICE_F64;
    bool unpacked = packing_changes_values(&found->packed);
    if (kind_of(type) == NUMBER_OTHER || to_complex != found->format.is_complex)
        return sluice_fail(SLUICE_ERROR_INPUT, "%s can be read only as a %s type", from->name,
                           found->format.is_complex ? "complex" : "real");
    if (unpacked && !to_float)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s cannot be read as integers (%s); use --raw for the stored values",
                           from->name, found->info.note);
    number_format format = found->format;
    from->as_stored =
        to_float ? format.kind != NUMBER_OTHER : format.kind == kind_of(type) && !format.swapped;
    if (from->as_stored) {
        from->memory_type = H5Dget_type(from->dataset);
    } else {
        sluice_type delivered = unpacked ? SLUICE_F64 : type;
        from->memory_type = memory_type_for(found, delivered);
        format =
            (number_format){kind_of(delivered), sluice_type_size(delivered), false, to_complex};
    }
    bool plain_copy = format.kind == kind_of(type) && !format.swapped && !unpacked;
    from->how = (conversion){format, found->packed, type, plain_copy};
    return SLUICE_OK;
}

static void choose_reader(input *in, const inspection *found, sluice_store *store) {
    const source *from = &in->from;
    int rank = from->extent.rank;
    if (found->info.chunk[0] > 0 && shape_elements(rank, from->extent.shape) > 0) {
        int64_t chunk[SLUICE_MAX_RANK];
        memcpy(chunk, found->info.chunk, sizeof chunk);
        if (found->info.first_axis_fastest)
            shape_reverse(rank, chunk);
        chunk_reader_init(&in->chunks, from, chunk, store);
        store->read = read_chunked;
        return;
    }
    bool direct = found->offset >= 0 && from->as_stored;
    in->offset = found->offset;
    store->read = direct ? read_contiguous : read_through_hdf5;
    store->scratch_bytes =
        direct && from->how.plain_copy ? 0 : SLUICE_SCRATCH_HEADER + STAGING_BYTES;
    shape_fit(rank, from->extent.shape, LEAST_READ_BYTES / from->how.from.size, store->granule);
}

static sluice_status prepare_store(input *in, const sluice_dataset_info *info, sluice_type type,
                                   sluice_store *store, bool *reversed) {
    source *from = &in->from;
    SCOPED_ID file = H5I_INVALID_HID;
    SLUICE_TRY(input_file_open(info->file, &file));
    inspection found;
    inspect_watched(file, info, NULL, &found); /* describing it has told the visitor */
    from->dataset = found.object;
    if (found.info.problem[0])
        return fail_with_problem(&found.info);
    if (found.info.rank != info->rank ||
        memcmp(found.info.shape, info->shape, info->rank * sizeof info->shape[0]) != 0)
        return sluice_fail(SLUICE_ERROR_INPUT, "%s has changed its shape since it was described",
                           from->name);
    if (!hdf5_container_of(from->dataset, &from->container))
        return sluice_fail(SLUICE_ERROR_IO, "cannot read %s: %s", from->name, hdf5_cause());

    from->extent = (sluice_extent){type, info->rank ? info->rank : 1, {1}};
    memcpy(from->extent.shape, info->shape, info->rank * sizeof info->shape[0]);
    *reversed = found.info.first_axis_fastest;
    if (found.info.first_axis_fastest)
        shape_reverse(info->rank, from->extent.shape);
    SLUICE_TRY(plan_conversion(from, &found, type));
    choose_reader(in, &found, store);
    return SLUICE_OK;
}

sluice_status sluice_dataset_open(sluice_context *context, const sluice_dataset_info *info,
                                  sluice_type type, sluice_array **array) {
    *array = NULL;
    input *in = calloc(1, sizeof *in);
    if (!in || asprintf(&in->from.name, "%s:%s", info->file, info->path) < 0) {
        free(in);
        return out_of_memory();
    }
    sluice_store store = {.self = in, .close = close_input};
    bool reversed = false;
    hdf5_lock();
    sluice_status status = prepare_store(in, info, type, &store, &reversed);
    status = hdf5_unlock_reader(status, info->file);
    if (status != SLUICE_OK) {
        close_input(in);
        return status;
    }
    status = array_over_store(context, &in->from.extent, &store, reversed, array);
    return status == SLUICE_OK
               ? status
               : sluice_fail(status, "%s:%s: %s", info->file, info->path, sluice_last_error());
}
