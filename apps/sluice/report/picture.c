#include "picture.h"

#include "curve.h"
#include "text.h"
#include "units.h"

#include <inttypes.h>
#include <math.h>

enum { LEVELS = 33, NOT_FINITE = LEVELS };
enum { FRAME = 288, LEAST_SIDE = 24, SCALE_HEIGHT = 38 }; /* pixels */

/* Blue through white to red about zero if both signs occur. Else it runs from white, at the end
 * that is nearer zero, to blue. */
typedef struct {
    double low, high;
    bool diverging, descending, all_finite;
} colour_scale;

static void widen_scale(colour_scale *scale, const picture *image) {
    for (int row = 0; row < image->samples[0]; row++)
        for (int column = 0; column < image->samples[1]; column++) {
            double value = image->values[row][column];
            if (isfinite(value)) {
                scale->low = fmin(scale->low, value);
                scale->high = fmax(scale->high, value);
            } else {
                scale->all_finite = false;
            }
        }
}

/* One for all the slices, so that a colour means the same in each. */
static colour_scale fit_scale(const picture *images, int count) {
    colour_scale scale = {.low = NAN, .high = NAN, .all_finite = true};
    for (int i = 0; i < count; i++)
        widen_scale(&scale, &images[i]);
    bool has_negatives = !images->is_logarithm && scale.low < 0;
    scale.diverging = has_negatives && scale.high > 0;
    scale.descending = has_negatives && !scale.diverging;
    if (scale.diverging) {
        scale.high = fmax(scale.high, -scale.low);
        scale.low = -scale.high;
    }
    return scale;
}

static int level_of(const colour_scale *scale, double value) {
    if (!isfinite(value))
        return NOT_FINITE;
    double half_range = scale->high / 2 - scale->low / 2; /* the whole could overflow */
    if (half_range == 0)
        return LEVELS / 2;
    return (int)lround((value / 2 - scale->low / 2) / half_range * (LEVELS - 1));
}

static unsigned colour_of(const colour_scale *scale, int level) {
    static const double white[] = {247, 247, 247}, blue[] = {20, 80, 150}, red[] = {175, 30, 40};
    if (level == NOT_FINITE)
        return 0;
    double position = (double)level / (LEVELS - 1);
    double depth = scale->diverging    ? fabs(2 * position - 1)
                   : scale->descending ? 1 - position
                                       : position;
    const double *deepest = scale->diverging && position > 0.5 ? red : blue;
    unsigned colour = 0;
    for (int channel = 0; channel < 3; channel++)
        colour = colour << 8 |
                 (unsigned)lround(white[channel] + depth * (deepest[channel] - white[channel]));
    return colour;
}

/* A path for each colour is a tenth the size of a rectangle for each sample. */
static void draw_samples(const picture *image, const colour_scale *scale, FILE *page) {
    for (int level = 0; level <= NOT_FINITE; level++) {
        fprintf(page, "<path stroke='#%06x' d='", colour_of(scale, level));
        for (int row = 0; row < image->samples[0]; row++)
            for (int column = 0; column < image->samples[1]; column++)
                if (level_of(scale, image->values[row][column]) == level)
                    fprintf(page, "M%d %dh1", column, row);
        fputs("'/>\n", page);
    }
}

static void draw_scale(const colour_scale *scale, int top, FILE *page) {
    double step = (double)FRAME / LEVELS;
    for (int level = 0; level < LEVELS; level++)
        fprintf(page, "<rect x='%.1f' y='%d' width='%.1f' height='10' fill='#%06x'/>", level * step,
                top + 10, step + 0.1, colour_of(scale, level));
    fprintf(page,
            "\n<text x='0' y='%d'>%.4g</text><text x='%d' y='%d' text-anchor='end'>%.4g</text>\n",
            top + 34, scale->low, FRAME, top + 34, scale->high);
}

/* In proportion, short of making a skinny matrix invisible. */
static int side_of(const picture *image, int axis) {
    double ratio = (double)image->shape[axis] / (double)image->shape[1 - axis];
    return (int)fmax(FRAME * fmin(ratio, 1), LEAST_SIDE);
}

/* Such as "|/X[32, :, :]|, 64 x 64". */
static void write_caption(const picture *image, const char *title, FILE *page) {
    const char *bar = image->is_magnitude ? "|" : "";
    fprintf(page, "%s%s", image->is_logarithm ? "log10 " : "", bar);
    write_markup_text(page, title);
    for (int d = 0; image->fixed_axis >= 0 && d < 3; d++) {
        fputs(d ? ", " : "[", page);
        if (d == image->fixed_axis)
            fprintf(page, "%" PRId64, image->fixed_index);
        fputs(d == image->fixed_axis ? "" : ":", page);
        fputs(d == 2 ? "]" : "", page);
    }
    fprintf(page, "%s, %s", bar, format_shape(2, image->shape).text);
    if (image->samples[0] < image->shape[0] || image->samples[1] < image->shape[1])
        fprintf(page, ", sampled at %d x %d points", image->samples[0], image->samples[1]);
    fputs(image->is_logarithm ? ", with frequency 0 in the middle of each whole axis." : ".", page);
}

static void draw_figure(const picture *image, const colour_scale *scale, const char *title,
                        FILE *page) {
    int height = side_of(image, 0);
    fprintf(page,
            "<figure style='width:%dpx'>\n<svg viewBox='0 0 %d %d' shape-rendering='crispEdges' "
            "role='img' aria-label='The result'>\n<svg width='%d' height='%d' "
            "viewBox='0 -0.5 %d %d' preserveAspectRatio='none'>\n",
            FRAME, FRAME, height + SCALE_HEIGHT, side_of(image, 1), height, image->samples[1],
            image->samples[0]);
    draw_samples(image, scale, page);
    fputs("</svg>\n", page);
    draw_scale(scale, height, page);
    fputs("</svg>\n<figcaption>", page);
    write_caption(image, title, page);
    fprintf(page, "%s</figcaption>\n</figure>\n",
            scale->all_finite ? "" : " Black is NaN or infinite.");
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
    colour_scale scale = fit_scale(images, count);
    fputs("<div class='beside'>\n", page);
    for (int i = 0; i < count; i++)
        draw_figure(&images[i], &scale, title, page);
    fputs("</div>\n", page);
    return SLUICE_OK;
}
