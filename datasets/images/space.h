/* Where the rows of an image are. */
#ifndef IMAGES_SPACE_H
#define IMAGES_SPACE_H

#include <sluice/images.h>
#include <sluice/results.h>

/* Of one frame. Their numbers fit in 32 bits, and lists of them in memory. */
#define MAX_PLACES ((int64_t)1 << 28)

enum { MAX_MODELS = 128, MAX_STRUCTURE_NAME = 64 };

/* What a NIfTI header says besides the affine, in its own unit of length. */
typedef struct {
    int64_t qform_code, sform_code, unit;
    struct {
        double rotation[3], offset[3], spacing[3], handedness;
    } qform;
} header_geometry;

typedef struct {
    char structure[MAX_STRUCTURE_NAME];
    int64_t surface_vertices; /* 0 for a model of voxels */
} brain_model;

/* An image's own space lists no `sources`, and for a whole grid no `voxels` either. */
struct sluice_space {
    sluice_space_info info;
    header_geometry header;
    int64_t places;   /* that the image has */
    int32_t *sources; /* of each row: its place in the image, in C order. They ascend. */
    bool whole_grid;  /* a row for each voxel, and no mask has been applied */
    int32_t *voxels;
    int32_t *row_models, *vertices; /* of each row of brain models; -1 is no vertex */
    brain_model models[MAX_MODELS];
    int model_count;
    int64_t *labels;
    char **names;  /* one allocation */
    char *parcels; /* the XML inside a CIFTI map of parcels */
};

static inline bool space_has_grid(const sluice_space *space) {
    return space->info.shape[0] > 0;
}

static inline bool row_is_voxel(const sluice_space *space, int64_t row) {
    return space->voxels && space->voxels[3 * row] >= 0;
}

bool space_has_vertices(const sluice_space *space);

/* With no grid, an identity for an affine, and no lists. */
sluice_status space_new(sluice_space_kind kind, int64_t rows, sluice_space **space);

/* On the same grid, with `rows` voxels that are left to list. */
sluice_status space_on_grid(const sluice_space *grid, int64_t rows, sluice_space **space);

/* Points the description at the lists, once they are complete. */
void space_publish(sluice_space *space);

/* Refuses lists that point outside the grid, the models or the surfaces. */
sluice_status space_check_lists(const sluice_space *space, const char *name);

/* Drops the rows whose `keep` is 0. */
void space_narrow(sluice_space *space, const uint8_t *keep);

/* Refuses a run that has other places than those that `space` was created from. */
sluice_status space_check_run(const sluice_space *space, const sluice_image *run);

/* The space of a dataset in `input` with these lengths, on one axis or on three. */
sluice_status space_read(sluice_input *input, int axes, const int64_t *shape, sluice_space **space);

#endif
