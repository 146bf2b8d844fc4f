#include "picture.h"

#include "text.h"
#include "units.h"

#include <math.h>

enum {
    PICTURE_EDGE = 96,    /* samples */
    LONGEST_STRIP = 2048, /* elements: small enough for any budget */
    LEVELS = 33,
    NOT_FINITE = LEVELS,
    FRAME = 288, /* pixels */
    LEAST_SIDE = 24,
    SCALE_HEIGHT = 38
};

typedef struct {
    int64_t shape[2]; /* of the matrix */
    int samples[2];
    double values[PICTURE_EDGE][PICTURE_EDGE];
} picture;

static int64_t sampled_index(const picture *image, int axis, int sample) {
    return image->shape[axis] * (2 * sample + 1) / (2 * (int64_t)image->samples[axis]);
}

/* Takes the samples from `at` on that one strip along `axis` holds, and moves `at` past them. */
static sluice_status sample_strip(picture *image, sluice_array *matrix, int axis, int *at) {
    sluice_box box = {0};
    for (int d = 0; d < 2; d++) {
        box.lo[d] = sampled_index(image, d, at[d]);
        box.hi[d] = box.lo[d] + 1;
    }
    int end = at[axis] + 1;
    while (end < image->samples[axis] &&
           sampled_index(image, axis, end) < box.lo[axis] + LONGEST_STRIP)
        box.hi[axis] = sampled_index(image, axis, end++) + 1;

    sluice_tile strip;
    sluice_hold *hold = NULL;
    SLUICE_TRY(sluice_array_acquire(matrix, &box, SLUICE_READ, &strip, &hold));
    for (; at[axis] < end; at[axis]++) {
        int64_t offset =
            (sampled_index(image, axis, at[axis]) - box.lo[axis]) * strip.strides[axis];
        image->values[at[0]][at[1]] = ((const double *)strip.data)[offset];
    }
    sluice_array_release(hold);
    return SLUICE_OK;
}

static sluice_status sample_matrix(picture *image, sluice_array *matrix) {
    for (int axis = 0; axis < 2; axis++) {
        int64_t length = sluice_array_extent(matrix)->shape[axis];
        image->shape[axis] = length;
        image->samples[axis] = length < PICTURE_EDGE ? (int)length : PICTURE_EDGE;
    }
    int along = sluice_array_granule(matrix, 0) > sluice_array_granule(matrix, 1) ? 0 : 1;
    int across = 1 - along;
    int at[2];
    for (at[across] = 0; at[across] < image->samples[across]; at[across]++)
        for (at[along] = 0; at[along] < image->samples[along];)
            SLUICE_TRY(sample_strip(image, matrix, along, at));
    return SLUICE_OK;
}

/* Blue through white to red about zero if both signs occur, else white to blue. */
typedef struct {
    double low, high;
    bool diverging, all_finite;
} colour_scale;

static colour_scale fit_scale(const picture *image) {
    colour_scale scale = {.low = NAN, .high = NAN, .all_finite = true};
    for (int row = 0; row < image->samples[0]; row++)
        for (int column = 0; column < image->samples[1]; column++) {
            double value = image->values[row][column];
            if (isfinite(value)) {
                scale.low = fmin(scale.low, value);
                scale.high = fmax(scale.high, value);
            } else {
                scale.all_finite = false;
            }
        }
    scale.diverging = scale.low < 0 && scale.high > 0;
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
    double depth = scale->diverging ? fabs(2 * position - 1) : position;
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

static void draw_figure(const picture *image, const char *title, FILE *page) {
    colour_scale scale = fit_scale(image);
    int height = side_of(image, 0);
    fprintf(page,
            "<figure style='width:%dpx'>\n<svg viewBox='0 0 %d %d' shape-rendering='crispEdges' "
            "role='img' aria-label='The result'>\n<svg width='%d' height='%d' "
            "viewBox='0 -0.5 %d %d' preserveAspectRatio='none'>\n",
            FRAME, FRAME, height + SCALE_HEIGHT, side_of(image, 1), height, image->samples[1],
            image->samples[0]);
    draw_samples(image, &scale, page);
    fputs("</svg>\n", page);
    draw_scale(&scale, height, page);
    fputs("</svg>\n<figcaption>", page);
    write_markup_text(page, title);
    fprintf(page, ", %s", format_shape(2, image->shape).text);
    if (image->samples[0] < image->shape[0] || image->samples[1] < image->shape[1])
        fprintf(page, ", sampled at %d x %d points", image->samples[0], image->samples[1]);
    fprintf(page, ".%s</figcaption>\n</figure>\n",
            scale.all_finite ? "" : " Black is NaN or infinite.");
}

sluice_status picture_plot(FILE *page, const char *title, sluice_array *matrix) {
    picture image = {0};
    SLUICE_TRY(sample_matrix(&image, matrix));
    if (image.samples[0] > 0 && image.samples[1] > 0)
        draw_figure(&image, title, page);
    return SLUICE_OK;
}
