/* Masks and atlases. */
#include "boxes.h"
#include "gather.h"
#include "matching.h"
#include "values.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_REGIONS = 1 << 16 };

/* A label that was saved with a slope comes back only nearly whole. */
static const double label_rounding = 1e-3;

/* Where `label` is among the atlas's, or would go. */
static int64_t label_position(const sluice_atlas *atlas, int64_t label) {
    int64_t first = 0;
    for (int64_t count = atlas->count; count > 0;) {
        int64_t half = count / 2;
        bool beyond = atlas->labels[first + half] < label;
        first += beyond ? half + 1 : 0;
        count = beyond ? count - half - 1 : half;
    }
    return first;
}

static int64_t label_of(double value) {
    return isnan(value) ? 0 : llround(value);
}

static sluice_status add_label(const sluice_image *image, double value, sluice_atlas *atlas) {
    if (fabs(value) > 0x1p53 || fabs(value - round(value)) > label_rounding)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s holds %.9g, but labels are whole numbers; give an atlas of labels, "
                           "resampled by nearest neighbour if at all",
                           image->name, value);
    int64_t label = label_of(value), at = label_position(atlas, label);
    if (label == 0 || (at < atlas->count && atlas->labels[at] == label))
        return SLUICE_OK;
    if (atlas->count == MAX_REGIONS)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s holds more than %d different values; give an atlas of labels",
                           image->name, MAX_REGIONS);
    memmove(atlas->labels + at + 1, atlas->labels + at, (atlas->count++ - at) * sizeof label);
    atlas->labels[at] = label;
    return SLUICE_OK;
}

static sluice_status add_labels(const sluice_image *image, const cells *tile, sluice_atlas *atlas) {
    const int64_t *strides = tile->strides;
    double previous = 0;
    for (int64_t k = 0; k < tile->shape[2]; k++)
        for (int64_t j = 0; j < tile->shape[1]; j++)
            for (int64_t i = 0; i < tile->shape[0]; i++) {
                double value = cells_value(tile, i * strides[0] + j * strides[1] + k * strides[2]);
                if (value != previous)
                    SLUICE_TRY(add_label(image, value, atlas));
                previous = value;
            }
    return SLUICE_OK;
}

typedef struct {
    const sluice_image *image;
    int32_t *places; /* of each row */
    int64_t rows;
    double *values;
    sluice_atlas *atlas; /* gets every label, or is NULL */
} sampling;

static sluice_status sample_box(const sampling *what, sluice_array *array, const sluice_box *box) {
    sluice_tile tile;
    sluice_hold *hold = NULL;
    SLUICE_TRY(sluice_array_acquire(array, box, SLUICE_READ, &tile, &hold));
    const cells part = cells_of(&tile, what->image->info.shape, image_place_axes(what->image));
    for (int64_t row = 0; row < what->rows; row++) {
        int64_t offset = what->places[row] < 0 ? -1 : cells_offset(&part, what->places[row]);
        if (offset >= 0)
            what->values[row] = cells_value(&part, offset);
    }
    sluice_status status = what->atlas ? add_labels(what->image, &part, what->atlas) : SLUICE_OK;
    sluice_array_release(hold);
    return status;
}

static sluice_status sample_first_frame(sluice_context *context, const sampling *what,
                                        sluice_array *array) {
    const sluice_extent *extent = sluice_array_extent(array);
    int axes = image_place_axes(what->image);
    sluice_box frame = box_of_all(array);
    frame.hi[axes] = 1;
    int64_t shape[SLUICE_MAX_RANK], step[SLUICE_MAX_RANK] = {1, 1, 1, 1};
    bool reversed = sluice_array_inner_axis(array) == 0;
    memcpy(shape, extent->shape, sizeof shape);
    shape_reverse(reversed ? axes : 0, shape);
    shape_fit(axes, shape, batch_room(context, 1) / (int64_t)sizeof(double), step);
    shape_reverse(reversed ? axes : 0, step);
    memset(what->values, 0, what->rows * sizeof *what->values);
    for (grid_walk walk = grid_walk_start(extent->rank, &frame, frame.lo, step); !walk.done;
         grid_walk_next(&walk))
        SLUICE_TRY(sample_box(what, array, &walk.piece));
    return SLUICE_OK;
}

static sluice_status sample(sluice_context *context, const sluice_space *space,
                            const sluice_image *overlay, bool resample, double *values,
                            sluice_atlas *atlas) {
    sampling what = {overlay, NULL, space->info.rows, values, atlas};
    sluice_array *array = NULL;
    sluice_status status = match_rows(space, overlay, resample, &what.places);
    if (status == SLUICE_OK)
        status = sluice_image_read(context, overlay, &array);
    if (status == SLUICE_OK)
        status = sample_first_frame(context, &what, array);
    array_drop(array);
    free(what.places);
    return status;
}

sluice_status sluice_space_sample(sluice_context *context, const sluice_space *space,
                                  const sluice_image *overlay, bool resample, double *values) {
    return sample(context, space, overlay, resample, values, NULL);
}

static sluice_status fail_as_empty(const sluice_image *overlay) {
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "%s is zero or NaN at every row of the series; give one that covers them",
                       overlay->name);
}

sluice_status sluice_space_mask(sluice_context *context, sluice_space *space,
                                const sluice_image *mask, bool resample) {
    int64_t rows = space->info.rows;
    double *values = calloc(rows, sizeof *values);
    uint8_t *keep = malloc(rows), any = 0;
    sluice_status status =
        values && keep ? sample(context, space, mask, resample, values, NULL) : out_of_memory();
    for (int64_t row = 0; status == SLUICE_OK && row < rows; row++)
        any |= keep[row] = values[row] != 0 && !isnan(values[row]);
    if (status == SLUICE_OK && any)
        space_narrow(space, keep);
    else if (status == SLUICE_OK)
        status = fail_as_empty(mask);
    free(values);
    free(keep);
    return status;
}

static sluice_status assign_rows(const sluice_image *image, const double *values, int64_t rows,
                                 sluice_atlas *atlas) {
    bool *used = calloc(atlas->count + 1, sizeof *used);
    if (!used)
        return out_of_memory();
    atlas->empty = atlas->count;
    for (int64_t row = 0; row < rows; row++) {
        int64_t label = label_of(values[row]), at = label_position(atlas, label);
        atlas->regions[row] = label ? (int32_t)at : -1;
        atlas->empty -= label && !used[at];
        used[at] |= label != 0;
    }
    free(used);
    return atlas->empty < atlas->count ? SLUICE_OK : fail_as_empty(image);
}

static sluice_status name_regions(const sluice_image *image, sluice_atlas *atlas) {
    const char **names = malloc(atlas->count * sizeof *names);
    if (!names)
        return out_of_memory();
    for (int64_t region = 0; region < atlas->count; region++)
        names[region] = "";
    for (int64_t entry = 0; entry < image->label_count; entry++) {
        int64_t at = label_position(atlas, image->label_keys[entry]);
        if (at < atlas->count && atlas->labels[at] == image->label_keys[entry])
            names[at] = image->label_names[entry];
    }
    atlas->names = strings_copy(names, atlas->count);
    free(names);
    return atlas->names ? SLUICE_OK : out_of_memory();
}

sluice_status sluice_atlas_read(sluice_context *context, const sluice_space *space,
                                const sluice_image *image, bool resample, sluice_atlas *atlas) {
    int64_t rows = space->info.rows;
    *atlas = (sluice_atlas){.labels = calloc(MAX_REGIONS, sizeof *atlas->labels),
                            .regions = malloc(rows * sizeof *atlas->regions)};
    double *values = calloc(rows, sizeof *values);
    sluice_status status = atlas->labels && atlas->regions && values
                               ? sample(context, space, image, resample, values, atlas)
                               : out_of_memory();
    if (status == SLUICE_OK)
        status = assign_rows(image, values, rows, atlas);
    if (status == SLUICE_OK && image->label_keys)
        status = name_regions(image, atlas);
    free(values);
    if (status != SLUICE_OK)
        sluice_atlas_free(atlas);
    return status;
}

void sluice_atlas_free(sluice_atlas *atlas) {
    free(atlas->labels);
    free(atlas->names);
    free(atlas->regions);
    *atlas = (sluice_atlas){0};
}
