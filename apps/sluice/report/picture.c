#include "picture.h"

#include "curve.h"
#include "heat_map.h"
#include "units.h"

#include <inttypes.h>
#include <math.h>

static bool is_finite(const picture *image) {
    for (int row = 0; row < image->samples[0]; row++)
        for (int column = 0; column < image->samples[1]; column++)
            if (!isfinite(image->values[row][column]))
                return false;
    return true;
}

/* Such as "|/X[32, :, :]|, 64 x 64". */
static heat_map with_caption(const picture *image, const char *title) {
    static const char *const before[] = {"", ":, ", ":, :, "}, *const after[] = {
                                                                   ", :, :", ", :", ""};
    char plane[48] = "", sampled[48] = "";
    if (image->fixed_axis >= 0)
        snprintf(plane, sizeof plane, "[%s%" PRId64 "%s]", before[image->fixed_axis],
                 image->fixed_index, after[image->fixed_axis]);
    if (image->samples[0] < image->shape[0] || image->samples[1] < image->shape[1])
        snprintf(sampled, sizeof sampled, ", sampled at %d x %d points", image->samples[0],
                 image->samples[1]);
    const char *bar = image->is_magnitude ? "|" : "";
    heat_map map = {.image = image};
    snprintf(map.caption, sizeof map.caption, "%s%s%s%s%s, %s%s%s.%s",
             image->is_logarithm ? "log10 " : "", bar, title, plane, bar,
             format_shape(2, image->shape).text, sampled,
             image->is_logarithm ? ", with frequency 0 in the middle of each whole axis" : "",
             is_finite(image) ? "" : " Black is NaN or infinite.");
    return map;
}

static void draw_vector(const picture *image, const char *title, FILE *page) {
    curve_point points[PICTURE_EDGE];
    for (int i = 0; i < image->samples[1]; i++)
        points[i] = (curve_point){(double)image->places[1][i], image->values[0][i]};
    char caption[2 * sizeof(short_text)];
    const char *bar = image->is_magnitude ? "|" : "";
    snprintf(caption, sizeof caption, "%s%s%s%s, at %d of its %" PRId64 " points.",
             image->is_logarithm ? "log10 " : "", bar, title, bar, image->samples[1],
             image->shape[1]);
    curve_plot(page, &(curve){.label = "The result",
                              .caption = caption,
                              .along = image->is_logarithm ? "frequency" : "index",
                              .points = points,
                              .count = image->samples[1]});
}

sluice_status picture_plot(FILE *page, const char *title, sluice_array *array,
                           spectrum_layout layout) {
    int rank = sluice_array_extent(array)->rank, count = rank == 3 ? 3 : 1;
    picture images[3];
    for (int i = 0; i < count; i++)
        SLUICE_TRY(sample_slice(array, layout, rank == 3 ? i : -1, &images[i]));
    if (images->samples[0] == 0 || images->samples[1] == 0)
        return SLUICE_OK;
    if (rank == 1) {
        draw_vector(images, title, page);
        return SLUICE_OK;
    }
    heat_map maps[3];
    for (int i = 0; i < count; i++)
        maps[i] = with_caption(&images[i], title);
    heat_maps_plot(page, maps, count);
    return SLUICE_OK;
}
