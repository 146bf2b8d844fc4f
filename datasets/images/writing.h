/* What the writers of NIfTI and CIFTI share. */
#ifndef IMAGES_WRITING_H
#define IMAGES_WRITING_H

#include "grid.h"

typedef struct {
    sluice_context *context;
    sluice_new_file *file;
    const sluice_image_layout *layout;
} destination;

/* Refuses early, with the size, what the disk has no room for. */
sluice_status check_room(const destination *to, int64_t bytes);

sluice_status write_bytes(const destination *to, int64_t offset, const void *bytes, int64_t count);

/* Of f32 or f64 values; `dim` is as in the header. Free it with nifti_image_free(). */
sluice_status header_new(const int64_t *dim, sluice_type type, nifti_image **described);

typedef struct {
    char bytes[sizeof(nifti_2_header) + sizeof(nifti1_extender)];
    int64_t count;
} packed_header;

/* For a single file, with `extension_bytes` between the header and the data. */
sluice_status header_pack(nifti_image *described, int version, int64_t extension_bytes,
                          packed_header *packed);

sluice_status nifti_write(const destination *to, sluice_array *values);
sluice_status cifti_write(const destination *to, sluice_array *values);

#endif
