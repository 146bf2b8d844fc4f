/* Writes some volumes at a time, from a copy of the values in which each frame lies together. */
#include "boxes.h"
#include "deflating_team.h"
#include "fill.h"
#include "values.h"
#include "writing.h"

#include <sluice/monitor.h>

typedef struct {
    const destination *to;
    deflating_team *gzip; /* or NULL */
    int64_t written;
} byte_sink;

static sluice_status append(void *receiver, const void *bytes, int64_t count) {
    byte_sink *sink = receiver;
    sink->written += count;
    return write_bytes(sink->to, sink->written - count, bytes, count);
}

static sluice_status emit(byte_sink *sink, const void *bytes, int64_t count, bool last) {
    return sink->gzip ? deflating_team_write(sink->gzip, bytes, count, last)
                      : append(sink, bytes, count);
}

static void give_geometry(nifti_image *described, const sluice_space *space) {
    const header_geometry *header = &space->header;
    described->qform_code = (int)header->qform_code;
    described->sform_code = (int)header->sform_code;
    described->xyz_units = (int)header->unit;
    described->sto_xyz = affine_scaled(grid_affine(space), 1 / unit_length(header->unit));
    double *fields[][3] = {{&described->quatern_b, &described->qoffset_x, &described->dx},
                           {&described->quatern_c, &described->qoffset_y, &described->dy},
                           {&described->quatern_d, &described->qoffset_z, &described->dz}};
    for (int d = 0; d < 3; d++) {
        *fields[d][0] = header->qform.rotation[d];
        *fields[d][1] = header->qform.offset[d];
        *fields[d][2] = header->qform.spacing[d];
    }
    described->qfac = header->qform.handedness;
}

static sluice_status pack_header(const sluice_image_layout *layout, const int64_t *dim,
                                 sluice_type type, packed_header *packed) {
    nifti_image *described = NULL;
    SLUICE_TRY(header_new(dim, type, &described));
    give_geometry(described, layout->space);
    if (layout->repetition_time > 0) {
        described->dt = layout->repetition_time;
        described->time_units = NIFTI_UNITS_SEC;
    }
    APPEND(described->descrip, "%s", layout->title);
    bool is_long = most(most(dim[1], dim[2]), most(dim[3], dim[4])) > INT16_MAX;
    sluice_status status = header_pack(described, is_long ? 2 : 1, 0, packed);
    nifti_image_free(described);
    return status;
}

static int frame_axis(const sluice_space *space) {
    return space->voxels ? 1 : 3;
}

static void fill_volume(const sluice_space *space, const sluice_tile *frames, int64_t t,
                        char *volume) {
    const int64_t *shape = space->info.shape, strides[] = {1, shape[0], shape[0] * shape[1]};
    const void *frame = (const char *)frames->data +
                        t * frames->strides[frame_axis(space)] * sluice_type_size(frames->type);
    if (!space->voxels) {
        sluice_extent extent = {frames->type, 3, {shape[0], shape[1], shape[2]}};
        sluice_copy_strided(&extent, volume, strides, frame, frames->strides);
        return;
    }
    for (int64_t row = 0; row < space->info.rows; row++) {
        const int32_t *v = space->voxels + 3 * row;
        int64_t at = v[0] + v[1] * strides[1] + v[2] * strides[2], from = row * frames->strides[0];
        if (frames->type == SLUICE_F64)
            ((double *)volume)[at] = ((const double *)frame)[from];
        else
            ((int32_t *)volume)[at] = ((const int32_t *)frame)[from];
    }
}

typedef struct {
    sluice_array *staged;
    int64_t frames, at_once, volume_bytes;
    int threads;
    char *volumes; /* room for a batch, whose background stays 0 */
} batches;

static sluice_status emit_batch(byte_sink *sink, const batches *all, int64_t first) {
    const sluice_space *space = sink->to->layout->space;
    int64_t count = least(all->at_once, all->frames - first);
    sluice_box box = box_of_all(all->staged);
    box.lo[frame_axis(space)] = first;
    box.hi[frame_axis(space)] = first + count;
    sluice_tile tile;
    sluice_hold *hold = NULL;
    SLUICE_TRY(sluice_array_acquire(all->staged, &box, SLUICE_READ, &tile, &hold));
#pragma omp parallel for num_threads(all->threads) if (count > 1)
    for (int64_t t = 0; t < count; t++)
        fill_volume(space, &tile, t, all->volumes + t * all->volume_bytes);
    sluice_array_release(hold);
    return emit(sink, all->volumes, count * all->volume_bytes, first + count == all->frames);
}

static sluice_status emit_values(byte_sink *sink, sluice_array *values, int64_t frames,
                                 int64_t volume_bytes) {
    sluice_context *context = sink->to->context;
    int64_t at_once = least(BATCH_BYTES, batch_room(context, 1)) / volume_bytes;
    batches all = {.frames = frames,
                   .at_once = most(1, least(at_once, frames)),
                   .volume_bytes = volume_bytes,
                   .threads = sluice_device_describe(context, CPU).cores};
    host_room room = {0};
    sluice_status status =
        scratch_first_axis_inner(context, sluice_array_extent(values), &all.staged);
    if (status == SLUICE_OK)
        status = copy_values(context, values, all.staged);
    if (status == SLUICE_OK)
        status = host_room_take(context, all.at_once * volume_bytes, &room);
    if (status == SLUICE_OK)
        all.volumes = memset(room.data, 0, all.at_once * volume_bytes);
    for (int64_t first = 0; first < frames && status == SLUICE_OK; first += all.at_once)
        status = emit_batch(sink, &all, first);
    host_room_give_back(&room);
    array_drop(all.staged);
    return status;
}

sluice_status nifti_write(const destination *to, sluice_array *values) {
    const sluice_image_layout *layout = to->layout;
    const sluice_space *space = layout->space;
    const int64_t *shape = space->info.shape;
    if (!space_has_grid(space) || space_has_vertices(space) ||
        shape_elements(3, shape) > MAX_PLACES)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s would be a volume, but the values are on %s; write %s instead",
                           layout->path, space_in_words(space).text,
                           space_has_vertices(space) ? "a .dscalar.nii file" : "a .csv file");
    const sluice_extent *extent = sluice_array_extent(values);
    int axes = frame_axis(space);
    int64_t frames = extent->rank > axes ? extent->shape[axes] : 1;
    int64_t volume_bytes = shape_elements(3, shape) * sluice_type_size(extent->type);
    packed_header header;
    SLUICE_TRY(pack_header(
        layout, (int64_t[]){3 + (extent->rank > axes), shape[0], shape[1], shape[2], frames},
        extent->type, &header));
    byte_sink sink = {.to = to};
    if (layout->format == SLUICE_NIFTI) {
        SLUICE_TRY(check_room(to, header.count + frames * volume_bytes));
    } else {
        sink.gzip = deflating_team_create(sluice_device_describe(to->context, CPU).cores,
                                          batch_room(to->context, 1), append, &sink);
        if (!sink.gzip)
            return out_of_memory();
    }
    sluice_status status = emit(&sink, header.bytes, header.count, false);
    if (status == SLUICE_OK)
        status = emit_values(&sink, values, frames, volume_bytes);
    free(sink.gzip);
    return status;
}
