#include "heat_map.h"

#include "text.h"

#include <inttypes.h>
#include <math.h>
#include <sizes.h>

enum { LEVELS = 33, NOT_FINITE = LEVELS };
enum {
    FRAME = 288,
    LEAST_SIDE = 24,
    SCALE_HEIGHT = 38,
    NAMES_WIDTH = 170,
    LABELS_WIDTH = 48,
    NAME_HEIGHT = 12
}; /* pixels */

/* Blue through white to red about zero if both signs occur. Else it runs from white, at the end
 * that is nearer zero, to blue. */
typedef struct {
    double low, high;
    bool diverging, descending;
} colour_scale;

static void widen_scale(colour_scale *scale, const picture *image) {
    for (int row = 0; row < image->samples[0]; row++)
        for (int column = 0; column < image->samples[1]; column++) {
            double value = image->values[row][column];
            if (isfinite(value)) {
                scale->low = fmin(scale->low, value);
                scale->high = fmax(scale->high, value);
            }
        }
}

/* One for all the slices, so that a colour means the same in each. */
static colour_scale fit_scale(const heat_map *maps, int count) {
    colour_scale scale = {.low = NAN, .high = NAN};
    for (int i = 0; i < count; i++)
        widen_scale(&scale, maps[i].image);
    bool has_negatives = !maps->image->is_logarithm && scale.low < 0;
    scale.diverging = maps->is_signed || (has_negatives && scale.high > 0);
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

/* Hues a golden angle apart, in three shades. */
static void draw_run(FILE *page, double label, int row, int column, int length) {
    fprintf(page, "<path stroke='hsl(%.0f,70%%,%.0f%%)' d='M%d %dh%d'><title>%.0f</title></path>",
            fmod(137.508 * label, 360), 45 + 14 * fmod(label, 3), column, row, length, label);
}

/* With thin borders, since among hundreds of colours some are alike. */
static void draw_labels(const picture *image, FILE *page) {
    int rows = image->samples[0], columns = image->samples[1];
    for (int row = 0; row < rows; row++)
        for (int from = 0, to = 1; from < columns; from = to++) {
            const double *labels = image->values[row];
            while (to < columns && labels[to] == labels[from])
                to++;
            if (labels[from] > 0)
                draw_run(page, labels[from], row, from, to - from);
        }
    fputs("\n<path transform='translate(0 -0.5)' stroke='#000' stroke-opacity='0.6' "
          "stroke-width='1' vector-effect='non-scaling-stroke' d='",
          page);
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) {
            double label = image->values[row][column];
            if (column > 0 && islessgreater(label, image->values[row][column - 1]))
                fprintf(page, "M%d %dv1", column, row);
            if (row > 0 && islessgreater(label, image->values[row - 1][column]))
                fprintf(page, "M%d %dh1", column, row);
        }
    fputs("'/>\n", page);
}

/* Counts of five or six digits read better whole. */
static int digits_of(double value) {
    return fabs(value) >= 9999.5 && fabs(value) < 1e6 ? 5 + (fabs(value) >= 99999.5) : 4;
}

static void draw_scale(const colour_scale *scale, int top, FILE *page) {
    double step = (double)FRAME / LEVELS;
    for (int level = 0; level < LEVELS; level++)
        fprintf(page, "<rect x='%.1f' y='%d' width='%.1f' height='10' fill='#%06x'/>", level * step,
                top + 10, step + 0.1, colour_of(scale, level));
    fprintf(page,
            "\n<text x='0' y='%d'>%.*g</text><text x='%d' y='%d' text-anchor='end'>%.*g</text>\n",
            top + 34, digits_of(scale->low), scale->low, FRAME, top + 34, digits_of(scale->high),
            scale->high);
    if (scale->diverging)
        fprintf(page, "<text x='%d' y='%d' text-anchor='middle'>0</text>\n", FRAME / 2, top + 34);
}

/* In proportion, short of making a skinny matrix invisible. */
static int side_of(const heat_map *map, int axis) {
    const int64_t *shape = map->image->shape;
    double share = (double)shape[axis] / (double)most(map->frame_length, most(shape[0], shape[1]));
    return (int)fmax((map->is_large ? 2 * FRAME : FRAME) * share, LEAST_SIDE);
}

/* To the right of their rows, as many as there is room for. */
static void draw_names(const heat_map *map, int left, int height, FILE *page) {
    int64_t count = map->image->shape[0], stride = divide_up(count * NAME_HEIGHT, height);
    for (int64_t row = 0; row < count; row += stride) {
        fprintf(page, "<text x='%d' y='%.1f' font-size='11'>", left + 6,
                fmax(height * ((double)row + 0.5) / (double)count + 4, 9));
        if (map->row_names)
            write_markup_text(page, map->row_names[row]);
        else
            fprintf(page, "%" PRId64, map->row_labels[row]);
        fputs("</text>\n", page);
    }
}

static void draw_figure(const heat_map *map, const colour_scale *scale, FILE *page) {
    int height = side_of(map, 0), across = side_of(map, 1);
    int margin = map->row_names ? NAMES_WIDTH : map->row_labels ? LABELS_WIDTH : 0;
    int width = (int)most(across + margin, FRAME);
    fprintf(page,
            "<figure style='width:%dpx'>\n<svg viewBox='0 0 %d %d' shape-rendering='crispEdges' "
            "role='img' aria-label='The result'>\n<svg width='%d' height='%d' "
            "viewBox='0 -0.5 %d %d' preserveAspectRatio='none'>\n",
            width, width, height + (map->is_labels ? 0 : SCALE_HEIGHT), across, height,
            map->image->samples[1], map->image->samples[0]);
    if (map->is_labels)
        draw_labels(map->image, page);
    else
        draw_samples(map->image, scale, page);
    fputs("</svg>\n", page);
    if (margin > 0)
        draw_names(map, across, height, page);
    if (!map->is_labels)
        draw_scale(scale, height, page);
    fputs("</svg>\n<figcaption>", page);
    write_markup_text(page, map->caption);
    fputs("</figcaption>\n</figure>\n", page);
}

void heat_maps_plot(FILE *page, const heat_map *maps, int count) {
    colour_scale scale = fit_scale(maps, count);
    fputs("<div class='beside' style='margin-bottom:20px'>\n", page);
    for (int i = 0; i < count; i++)
        draw_figure(&maps[i], &scale, page);
    fputs("</div>\n", page);
}
