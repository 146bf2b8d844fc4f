#include "writing.h"

#include "output/output.h"
#include "text.h"

#include <inttypes.h>
#include <sluice/store.h>

sluice_status check_room(const destination *to, int64_t bytes) {
    const sluice_output bare = {.file = to->file, .path = (char *)to->layout->path};
    return sluice_output_check_room(&bare, bytes);
}

sluice_status write_bytes(const destination *to, int64_t offset, const void *bytes, int64_t count) {
    sluice_flat_file file = {
        sluice_new_file_descriptor(to->file), offset, {SLUICE_U8, 1, {count}}, to->layout->path};
    sluice_store_request request = {.box.hi = {count}, .data = (void *)bytes, .strides = {1}};
    return count ? sluice_flat_file_write(&file, &request) : SLUICE_OK;
}

sluice_status header_new(const int64_t *dim, sluice_type type, nifti_image **described) {
    nifti_image *made = *described = nifti_simple_init_nim();
    if (!made)
        return out_of_memory();
    made->ndim = dim[0];
    int64_t *lengths[] = {&made->nx, &made->ny, &made->nz, &made->nt,
                          &made->nu, &made->nv, &made->nw};
    for (int d = 1; d <= 7; d++)
        *lengths[d - 1] = d <= dim[0] ? dim[d] : 1;
    made->dt = made->du = made->dv = made->dw = made->scl_slope = 1;
    made->datatype = type == SLUICE_F32 ? DT_FLOAT32 : type == SLUICE_I32 ? DT_INT32 : DT_FLOAT64;
    made->nbyper = (int)sluice_type_size(type);
    return SLUICE_OK;
}

sluice_status header_pack(nifti_image *described, int version, int64_t extension_bytes,
                          packed_header *packed) {
    nifti_1_header one;
    nifti_2_header two;
    size_t bytes = version == 1 ? sizeof one : sizeof two;
    *packed = (packed_header){.count = (int64_t)(bytes + sizeof(nifti1_extender))};
    described->iname_offset = packed->count + extension_bytes;
    described->nifti_type = version == 1 ? NIFTI_FTYPE_NIFTI1_1 : NIFTI_FTYPE_NIFTI2_1;
    if (version == 1 ? nifti_convert_nim2n1hdr(described, &one)
                     : nifti_convert_nim2n2hdr(described, &two))
        return sluice_fail(SLUICE_ERROR_INPUT, "a NIfTI header cannot hold this image's geometry");
    /* nifti_clib 3.0 leaves out the last four bytes of this signature, and qfac without a qform. */
    memcpy(two.magic, "n+2\0\r\n\032\n", sizeof two.magic);
    two.pixdim[0] = one.pixdim[0] = described->qfac < 0 ? -1 : 1;
    memcpy(packed->bytes, version == 1 ? (void *)&one : (void *)&two, bytes);
    packed->bytes[bytes] = (char)(extension_bytes > 0);
    return SLUICE_OK;
}

static bool fits_space(const sluice_extent *extent, const sluice_space *space) {
    int axes = space->voxels || !space->whole_grid ? 1 : 3;
    const int64_t *wanted = axes == 1 ? &space->info.rows : space->info.shape;
    return (extent->rank == axes || (extent->rank == axes + 1 && extent->shape[axes] > 0)) &&
           memcmp(extent->shape, wanted, axes * sizeof *wanted) == 0;
}

sluice_status sluice_image_write(sluice_context *context, sluice_new_file *file,
                                 const sluice_image_layout *layout, sluice_array *values) {
    const sluice_extent *extent = sluice_array_extent(values);
    bool is_nifti = layout->format == SLUICE_NIFTI || layout->format == SLUICE_NIFTI_GZIP;
    bool is_real = extent->type == SLUICE_F32 || extent->type == SLUICE_F64;
    if (!(is_real || (is_nifti && extent->type == SLUICE_I32)) ||
        !fits_space(extent, layout->space))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s needs f32 or f64 values for each of its %" PRId64 " places",
                           layout->path, layout->space->info.rows);
    const destination to = {context, file, layout};
    return is_nifti ? nifti_write(&to, values) : cifti_write(&to, values);
}
