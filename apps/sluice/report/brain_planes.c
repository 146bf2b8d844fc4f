#include "brain_planes.h"

#include "heat_map.h"

#include <math.h>
#include <sizes.h>

/* The axis of the grid that runs nearest to one of the world's, over the box that has the voxels.
 */
typedef struct {
    int axis;
    bool is_reversed;
    int64_t low, length;
    double spacing;
} direction;

static void match_axes(const double *affine, direction *world) {
    bool is_taken[3] = {false};
    for (int d = 0; d < 3; d++) {
        world[d] = (direction){.axis = d, .spacing = 1};
        double best = -1;
        for (int axis = 0; affine && axis < 3; axis++) {
            double spacing = hypot(affine[axis], hypot(affine[4 + axis], affine[8 + axis]));
            double along = affine[4 * d + axis];
            if (!is_taken[axis] && spacing > 0 && fabs(along) / spacing > best) {
                best = fabs(along) / spacing;
                world[d] = (direction){.axis = axis, .is_reversed = along < 0, .spacing = spacing};
            }
        }
        is_taken[world[d].axis] = true;
    }
}

static void find_bounds(const voxel_list *rows, direction *way) {
    int64_t high = 0;
    way->low = INT32_MAX;
    for (int64_t row = 0; row < rows->count; row++) {
        int32_t index = rows->voxels[3 * row + way->axis];
        if (index >= 0) {
            way->low = least(way->low, index);
            high = most(high, index);
        }
    }
    way->length = high + 1 - way->low;
}

/* The row of the largest magnitude, or -1. */
static int64_t find_peak(const voxel_list *rows, const double *values) {
    int64_t peak = -1;
    for (int64_t row = 0; row < rows->count; row++)
        if (rows->voxels[3 * row] >= 0 && (peak < 0 || fabs(values[row]) > fabs(values[peak])))
            peak = row;
    return peak;
}

/* `sides` run up and to the right. The picture's shape is in hundredths of the spacing's unit. */
static void fill_plane(const voxel_list *rows, const double *values, const direction *const *sides,
                       picture *image) {
    for (int side = 0; side < 2; side++) {
        image->samples[side] = (int)least(sides[side]->length, PICTURE_EDGE);
        image->shape[side] =
            (int64_t)ceil(100 * sides[side]->spacing * (double)sides[side]->length);
    }
    for (int row = 0; row < image->samples[0]; row++)
        for (int column = 0; column < image->samples[1]; column++)
            image->values[row][column] = NAN;
    for (int64_t row = 0; row < rows->count; row++) {
        const int32_t *voxel = &rows->voxels[3 * row];
        if (voxel[image->fixed_axis] != image->fixed_index)
            continue;
        int64_t at[2];
        for (int side = 0; side < 2; side++) {
            const direction *way = sides[side];
            at[side] = (voxel[way->axis] - way->low) * image->samples[side] / way->length;
            if (way->is_reversed == (side == 1))
                at[side] = image->samples[side] - 1 - at[side];
        }
        double *shown = &image->values[at[0]][at[1]];
        if (isnan(*shown) || fabs(values[row]) > fabs(*shown))
            *shown = values[row];
    }
}

static void plot_planes(FILE *page, const char *title, const voxel_list *rows, const double *values,
                        const int32_t *through, const heat_map *style) {
    static const char *const views[] = {": sagittal, front at the right",
                                        ": coronal, right at the right",
                                        ": axial, right at the right"};
    direction world[3];
    match_axes(rows->affine, world);
    for (int d = 0; d < 3; d++)
        find_bounds(rows, &world[d]);
    picture images[3];
    heat_map maps[3];
    for (int d = 0; d < 3; d++) {
        int axis = world[d].axis, index = through[axis];
        const direction *sides[] = {&world[d == 2 ? 1 : 2], &world[d == 0 ? 1 : 0]};
        images[d] = (picture){.fixed_axis = axis, .fixed_index = index};
        fill_plane(rows, values, sides, &images[d]);
        maps[d] = *style;
        maps[d].image = &images[d];
        snprintf(maps[d].caption, sizeof maps[d].caption, "%s at %c = %d%s.", title, "ijk"[axis],
                 index, rows -> affine ? views[d] : "");
    }
    /* One magnification for all three: the first two planes have every axis between them. */
    for (int d = 0; d < 3; d++)
        maps[d].frame_length =
            most(most(images[0].shape[0], images[0].shape[1]), images[1].shape[1]);
    heat_maps_plot(page, maps, 3);
}

static void plot_at_peak(FILE *page, const char *title, const voxel_list *rows,
                         const double *values, bool is_signed) {
    int64_t peak = find_peak(rows, values);
    if (peak >= 0)
        plot_planes(page, title, rows, values, &rows->voxels[3 * peak],
                    &(heat_map){.is_signed = is_signed});
}

void brain_planes_plot(FILE *page, const char *title, const voxel_list *rows,
                       const double *values) {
    plot_at_peak(page, title, rows, values, false);
}

void signed_planes_plot(FILE *page, const char *title, const voxel_list *rows,
                        const double *values) {
    plot_at_peak(page, title, rows, values, true);
}

/* The least index along `axis` that more than `count` rows do not exceed. */
static int32_t index_of_rank(const voxel_list *rows, int axis, int64_t count) {
    int32_t low = 0, high = INT32_MAX;
    while (low < high) {
        int32_t middle = low + (high - low) / 2;
        int64_t within = 0;
        for (int64_t row = 0; row < rows->count; row++)
            within += rows->voxels[3 * row + axis] <= middle;
        if (within > count)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

void label_planes_plot(FILE *page, const char *title, const voxel_list *rows,
                       const double *labels) {
    for (int quarter = 1; quarter < 4; quarter++) {
        int32_t through[3];
        for (int axis = 0; axis < 3; axis++)
            through[axis] = index_of_rank(rows, axis, rows->count * quarter / 4);
        plot_planes(page, title, rows, labels, through, &(heat_map){.is_labels = true});
    }
}
