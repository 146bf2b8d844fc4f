/* Fields of fibres in host memory. */
#ifndef BENCH_TRACK_FIELD_H
#define BENCH_TRACK_FIELD_H

#include <sluice/datasets.h>
#include <sluice/tracks.h>

/* A sluice_fibre_field that owns its volumes. */
typedef struct {
    sluice_fibre_field view;
    float *directions, *fractions, *dispersions;
} owned_field;

/* Of zeros, in place of what it held. `affine` has rows of 4. Destroy it after a failure too. */
sluice_status fibres_create(const int64_t *shape, const double *affine, owned_field *field);
void fibres_destroy(owned_field *field);

static inline int64_t fibres_cells(const sluice_fibre_field *field) {
    return field->shape[0] * field->shape[1] * field->shape[2];
}

/* The numbers of the voxels that have a fibre, for the caller to free. */
sluice_status fibres_list_voxels(const sluice_fibre_field *field, int64_t **voxels, int64_t *count);

/* A file with the volumes, and one whose /mask is 1 at `voxels`. */
sluice_status fibres_write(const sluice_fibre_field *field, const char *path);
sluice_status fibres_write_mask(const sluice_fibre_field *field, const int64_t *voxels,
                                int64_t count, const char *path);

/* Creates a file that has the field's /affine. */
sluice_status fibres_begin_file(const sluice_fibre_field *field, const char *path,
                                sluice_output **output);

#endif
