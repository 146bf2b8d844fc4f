#include "slice.h"

#include <element_types.h>
#include <float.h>
#include <math.h>
#include <sizes.h>
#include <stddef.h>
#include <string.h>

/* Up to this distance, reading what lies between two scattered samples beats asking twice. */
enum { NEAR_SAMPLES = 8 };

typedef struct {
    sluice_array *array;
    picture *image;
    int axes[2]; /* of the array, for the rows and the columns; -1 for a vector's one row */
} sampling;

sluice_status open_unconverted(sluice_context *context, const sluice_dataset_info *info,
                               sluice_array **array) {
    sluice_type type = strcmp(info->stored_type, "u8") == 0    ? SLUICE_U8
                       : strcmp(info->stored_type, "i32") == 0 ? SLUICE_I32
                       : strcmp(info->stored_type, "i64") == 0 ? SLUICE_I64
                                                               : info->type;
    return sluice_dataset_open(context, info, type, array);
}

static double number_at(const sluice_tile *strip, int64_t index) {
    if (strip->type == SLUICE_U8)
        return ((const uint8_t *)strip->data)[index];
    if (strip->type == SLUICE_I32)
        return ((const int32_t *)strip->data)[index];
    if (strip->type == SLUICE_I64)
        return (double)((const int64_t *)strip->data)[index];
    return is_single(strip->type) ? ((const float *)strip->data)[index]
                                  : ((const double *)strip->data)[index];
}

double strip_value(const sluice_tile *strip, int64_t offset) {
    return is_complex(strip->type)
               ? hypot(number_at(strip, 2 * offset), number_at(strip, 2 * offset + 1))
               : number_at(strip, offset);
}

/* A spectrum's samples include frequency 0, where most of it usually is. */
static void place_samples(const sampling *plane, spectrum_layout layout, int side) {
    const sluice_extent *extent = sluice_array_extent(plane->array);
    picture *image = plane->image;
    int axis = plane->axes[side];
    int64_t length = image->shape[side] = axis < 0 ? 1 : extent->shape[axis];
    int64_t count = least(length, PICTURE_EDGE);
    bool is_halved = layout == HALF_SPECTRUM && axis == extent->rank - 1;
    image->samples[side] = (int)count;
    for (int64_t i = 0; i < count; i++)
        image->places[side][i] = layout == NO_SPECTRUM
                                     ? length * (2 * i + 1) / (2 * count)
                                     : length * (is_halved ? i : i - count / 2) / count;
}

static int64_t sampled_index(const picture *image, int side, int sample) {
    int64_t place = image->places[side][sample];
    return place < 0 ? place + image->shape[side] : place;
}

/* Takes the samples from `at` on that one strip along `side` holds, and moves `at` past them. */
static sluice_status sample_strip(const sampling *plane, int side, int *at) {
    picture *image = plane->image;
    sluice_box box = {0};
    if (image->fixed_axis >= 0)
        box.lo[image->fixed_axis] = image->fixed_index;
    for (int s = 0; s < 2; s++)
        if (plane->axes[s] >= 0)
            box.lo[plane->axes[s]] = sampled_index(image, s, at[s]);
    for (int d = 0; d < sluice_array_extent(plane->array)->rank; d++)
        box.hi[d] = box.lo[d] + 1;

    int axis = plane->axes[side], end = at[side] + 1;
    bool is_worth_strips = axis == sluice_array_inner_axis(plane->array) ||
                           image->shape[side] <= (int64_t)NEAR_SAMPLES * PICTURE_EDGE;
    int64_t longest = is_worth_strips ? LONGEST_STRIP : 1;
    for (; end < image->samples[side]; end++) {
        int64_t index = sampled_index(image, side, end);
        if (index < box.lo[axis] || index >= box.lo[axis] + longest)
            break;
        box.hi[axis] = index + 1;
    }

    sluice_tile strip;
    sluice_hold *hold = NULL;
    SLUICE_TRY(sluice_array_acquire(plane->array, &box, SLUICE_READ, &strip, &hold));
    for (; at[side] < end; at[side]++) {
        int64_t steps = sampled_index(image, side, at[side]) - box.lo[axis];
        image->values[at[0]][at[1]] = strip_value(&strip, steps * strip.strides[axis]);
    }
    sluice_array_release(hold);
    return SLUICE_OK;
}

/* What is below the rounding of the largest value, exact zeros too, is shown at that level. */
static void take_logarithms(picture *image) {
    double lowest = DBL_MIN;
    for (int row = 0; row < image->samples[0]; row++)
        for (int column = 0; column < image->samples[1]; column++)
            if (isfinite(image->values[row][column]))
                lowest = fmax(lowest, DBL_EPSILON * image->values[row][column]);
    for (int row = 0; row < image->samples[0]; row++)
        for (int column = 0; column < image->samples[1]; column++) {
            double *value = &image->values[row][column];
            *value = log10(*value < lowest ? lowest : *value);
        }
}

sluice_status sample_slice(sluice_array *array, spectrum_layout layout, int fixed_axis,
                           picture *image) {
    const sluice_extent *extent = sluice_array_extent(array);
    *image = (picture){.fixed_axis = fixed_axis,
                       .is_magnitude = is_complex(extent->type),
                       .is_logarithm = layout != NO_SPECTRUM};
    sampling plane = {array, image, {extent->rank - 2, extent->rank - 1}};
    if (fixed_axis >= 0) {
        image->fixed_index = layout == NO_SPECTRUM ? extent->shape[fixed_axis] / 2 : 0;
        plane.axes[0] = fixed_axis == 0 ? 1 : 0;
        plane.axes[1] = fixed_axis == 2 ? 1 : 2;
    }
    for (int side = 0; side < 2; side++)
        place_samples(&plane, layout, side);

    int along = plane.axes[0] == sluice_array_inner_axis(array) ? 0 : 1, across = 1 - along;
    int at[2];
    for (at[across] = 0; at[across] < image->samples[across]; at[across]++)
        for (at[along] = 0; at[along] < image->samples[along];)
            SLUICE_TRY(sample_strip(&plane, along, at));
    if (image->is_logarithm)
        take_logarithms(image);
    return SLUICE_OK;
}
