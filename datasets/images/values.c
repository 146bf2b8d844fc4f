#include "values.h"

#include "boxes.h"
#include "fill.h"
#include "source.h"

#include <fcntl.h>
#include <sluice/monitor.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Stored and converted values, rows and lists, for the batch at hand and the next. */
enum { BATCHES_IN_MEMORY = 8, CONVERTED_AT_ONCE = 1 << 14 };

int64_t batch_room(sluice_context *context, int readers) {
    return sluice_device_describe(context, CPU).tile_room / BATCHES_IN_MEMORY / readers;
}

sluice_box box_of_all(const sluice_array *array) {
    const sluice_extent *extent = sluice_array_extent(array);
    sluice_box box = {0};
    memcpy(box.hi, extent->shape, extent->rank * sizeof box.hi[0]);
    return box;
}

sluice_status submit_on_host(sluice_sequence *sequence, const sluice_task *task) {
    sluice_group_begin(sequence, 1U << CPU);
    sluice_status status = sluice_submit(sequence, task);
    sluice_group_end(sequence);
    return status;
}

sluice_status sequence_end(sluice_sequence *sequence, sluice_status status) {
    if (sequence)
        sluice_sequence_report(sequence, status);
    return sequence ? sluice_sequence_destroy(sequence) : status;
}

void array_drop(sluice_array *array) {
    char message[2048] = "";
    APPEND(message, "%s", sluice_last_error());
    if (sluice_array_destroy(array) != SLUICE_OK)
        sluice_fail(SLUICE_ERROR_INPUT, "%s", message);
}

sluice_status host_room_take(sluice_context *context, int64_t bytes, host_room *room) {
    *room = (host_room){0};
    sluice_tile tile;
    SLUICE_TRY(
        sluice_array_scratch(context, &(sluice_extent){SLUICE_U8, 1, {bytes}}, &room->array));
    SLUICE_TRY(sluice_array_acquire(room->array, NULL, SLUICE_WRITE, &tile, &room->hold));
    room->data = tile.data;
    return SLUICE_OK;
}

void host_room_give_back(const host_room *room) {
    if (room->data)
        sluice_array_release(room->hold);
    array_drop(room->array);
}

static sluice_status view_reversed(sluice_array *array, sluice_array **view) {
    int axes[SLUICE_MAX_RANK], rank = sluice_array_extent(array)->rank;
    for (int d = 0; d < rank; d++)
        axes[d] = rank - 1 - d;
    return sluice_array_view(array, NULL, axes, view);
}

sluice_status scratch_first_axis_inner(sluice_context *context, const sluice_extent *extent,
                                       sluice_array **array) {
    sluice_extent reversed = *extent;
    shape_reverse(reversed.rank, reversed.shape);
    sluice_array *root = NULL;
    SLUICE_TRY(sluice_array_scratch(context, &reversed, &root));
    sluice_status status = view_reversed(root, array);
    array_drop(root);
    return status;
}

/* NIfTI has its first axis fastest, and CIFTI its frames. */
static sluice_extent extent_in_file(const sluice_image *image) {
    sluice_extent extent = {.type = image->info.type, .rank = image->info.rank};
    memcpy(extent.shape, image->info.shape, sizeof image->info.shape);
    if (image->space->whole_grid)
        shape_reverse(extent.rank, extent.shape);
    return extent;
}

static sluice_status gather_team(sluice_context *context, int readers, inflation *flow) {
    int threads = sluice_device_describe(context, CPU).cores / readers;
    int64_t inflated = flow->plane_count * flow->plane_bytes;
    int64_t bytes = team_memory(threads, 2 * batch_room(context, readers), inflated);
    if (bytes == 0)
        return SLUICE_OK;
    SLUICE_TRY(host_room_take(context, bytes, &flow->team_room));
    flow->stream.team = team_create(flow->team_room.data, bytes, threads,
                                    (double)inflated / (double)flow->stream.file_bytes);
    return SLUICE_OK;
}

sluice_status inflation_start(sluice_context *context, const sluice_image *image, int readers,
                              inflation *flow) {
    sluice_extent extent = extent_in_file(image);
    *flow = (inflation){.image = image,
                        .plane_count = extent.shape[0],
                        .plane_bytes = shape_elements(extent.rank - 1, extent.shape + 1) *
                                       image->how.from.size};
    SLUICE_TRY(byte_stream_open(image->data_file, &flow->stream));
    if (!flow->stream.inflater)
        return sluice_fail(SLUICE_ERROR_INPUT, "%s has changed since it was opened", image->name);
    SLUICE_TRY(byte_stream_skip_to(&flow->stream, image->data_offset));
    SLUICE_TRY(gather_team(context, readers, flow));
    sluice_extent bytes = {SLUICE_U8, 1, {flow->plane_count * flow->plane_bytes}};
    SLUICE_TRY(sluice_array_scratch(context, &bytes, &flow->stored));
    SLUICE_TRY(sluice_array_scratch(context, &extent, &flow->planes));
    return image->space->whole_grid ? view_reversed(flow->planes, &flow->values)
                                    : sluice_array_view(flow->planes, NULL, NULL, &flow->values);
}

void inflation_end(const inflation *flow) {
    byte_stream_close(&flow->stream);
    host_room_give_back(&flow->team_room);
    array_drop(flow->stored);
    array_drop(flow->planes);
    array_drop(flow->values);
}

static sluice_status convert_planes(const sluice_call *call) {
    const conversion *how = call->arguments;
    const sluice_tile *to = &call->tiles[0], *from = &call->tiles[1];
    int64_t count = from->shape[0] / how->from.size;
#pragma omp parallel for schedule(static) num_threads(call->threads) if (count > CONVERTED_AT_ONCE)
    for (int64_t first = 0; first < count; first += CONVERTED_AT_ONCE) {
        sluice_store_request part = {.box.hi = {least(CONVERTED_AT_ONCE, count - first)},
                                     .data = (char *)to->data + first * sluice_type_size(to->type),
                                     .strides = {1}};
        convert_box(how, 1, &part, (char *)from->data + first * how->from.size, part.strides);
    }
    return SLUICE_OK;
}

sluice_status inflation_advance(inflation *flow, sluice_sequence *sequence, int64_t planes) {
    static const sluice_operation convert = {.name = "convert image", .cpu = convert_planes};
    sluice_box values = box_of_all(flow->planes);
    values.lo[0] = flow->planes_done;
    values.hi[0] = flow->planes_done = least(flow->planes_done + planes, flow->plane_count);
    sluice_box bytes = {{values.lo[0] * flow->plane_bytes}, {values.hi[0] * flow->plane_bytes}};
    sluice_tile tile;
    sluice_hold *hold = NULL;
    SLUICE_TRY(sluice_array_acquire(flow->stored, &bytes, SLUICE_WRITE, &tile, &hold));
    sluice_status status = byte_stream_read(&flow->stream, tile.data, tile.shape[0]);
    sluice_array_release(hold);
    SLUICE_TRY(status);
    if (flow->planes_done == flow->plane_count)
        SLUICE_TRY(byte_stream_verify(&flow->stream));
    sluice_operand operands[] = {
        {.array = flow->planes, .box = values, .access = SLUICE_WRITE, .dense = true},
        {.array = flow->stored, .box = bytes, .access = SLUICE_READ}};
    submit_on_host(sequence, &(sluice_task){.operation = &convert,
                                            .operands = operands,
                                            .operand_count = 2,
                                            .arguments = &flow->image->how,
                                            .argument_bytes = sizeof flow->image->how,
                                            .cost.bytes = 2 * (double)tile.shape[0]});
    return sluice_discard(sequence, flow->stored, &bytes);
}

static sluice_status inflate_whole(sluice_context *context, const sluice_image *image,
                                   sluice_array **array) {
    inflation flow;
    sluice_sequence *sequence = NULL;
    sluice_status status = inflation_start(context, image, 1, &flow);
    if (status == SLUICE_OK)
        status = sluice_sequence_create(context, &sequence);
    int64_t plane_bytes = flow.plane_bytes / image->how.from.size * sluice_type_size(image->how.to);
    int64_t planes = most(1, least(BATCH_BYTES, batch_room(context, 1)) / plane_bytes);
    while (status == SLUICE_OK && flow.planes_done < flow.plane_count)
        status = inflation_advance(&flow, sequence, planes);
    status = sequence_end(sequence, status);
    if (status == SLUICE_OK)
        status = sluice_array_view(flow.values, NULL, NULL, array);
    inflation_end(&flow);
    return status;
}

typedef struct {
    source from;
    int64_t offset;
} plain_file;

static sluice_status read_plain_file(void *self, const sluice_store_request *request) {
    const plain_file *file = self;
    return source_read_block(&file->from, file->offset, zero_index, file->from.extent.shape,
                             request);
}

static void close_plain_file(void *self) {
    plain_file *file = self;
    close(file->from.container.descriptor);
    free(file->from.name);
    free(file);
}

static sluice_status open_plain_file(sluice_context *context, const sluice_image *image,
                                     sluice_array **array) {
    byte_stream stream;
    sluice_status status = byte_stream_open(image->data_file, &stream);
    plain_file *file = status == SLUICE_OK ? calloc(1, sizeof *file) : NULL;
    if (file) {
        file->from = (source){.name = strdup(image->data_file),
                              .container.descriptor = stream.descriptor,
                              .extent = extent_in_file(image),
                              .how = image->how};
        file->offset = image->data_offset;
        stream.descriptor = -1;
    }
    byte_stream_close(&stream);
    SLUICE_TRY(status);
    if (!file || !file->from.name) {
        if (file)
            close_plain_file(file);
        return out_of_memory();
    }
    const sluice_extent *extent = &file->from.extent;
    sluice_store store = {.self = file, .read = read_plain_file, .close = close_plain_file};
    store.scratch_bytes = image->how.plain_copy ? 0 : SLUICE_SCRATCH_HEADER + STAGING_BYTES;
    shape_fit(extent->rank, extent->shape, LEAST_READ_BYTES / image->how.from.size, store.granule);
    status = array_over_store(context, extent, &store, image->space->whole_grid, array);
    return status == SLUICE_OK ? status
                               : sluice_fail(status, "%s: %s", image->name, sluice_last_error());
}

sluice_status sluice_image_read(sluice_context *context, const sluice_image *image,
                                sluice_array **array) {
    *array = NULL;
    if (image->dataset.file)
        return sluice_dataset_open(context, &image->dataset, image->info.type, array);
    return image->gzipped ? inflate_whole(context, image, array)
                          : open_plain_file(context, image, array);
}
