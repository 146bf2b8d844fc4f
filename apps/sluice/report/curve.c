#include "curve.h"

#include "text.h"
#include "units.h"

#include <math.h>

/* Pixels. */
enum { LEFT = 70, TOP = 10, WIDTH = 400, HEIGHT = 220, RIGHT = 30, BOTTOM = 42 };
enum { MAX_STEPS = 6, MAX_MARKED_POINTS = 60 };

/* Grid lines are at first + i, times the step, for i from 0 to `steps`. */
typedef struct {
    double first, step;
    int steps;
} scale;

static scale fit_scale(double low, double high, bool whole) {
    double span = fmax(high / MAX_STEPS - low / MAX_STEPS, 1e-3 * fmax(fabs(low), fabs(high)));
    double step = span > 0 ? round_step(span) : 1;
    if (whole)
        step = fmax(step, 1);
    double first = floor(low / step);
    return (scale){first, step, (int)fmax(ceil(high / step) - first, 1)};
}

static double share_of(const scale *axis, double value) {
    return (value / axis->step - axis->first) / axis->steps;
}

static double height_of(const curve *line, int64_t point) {
    return line->logarithmic ? log10(line->points[point].y) : line->points[point].y;
}

static void draw_grid(const curve *line, const scale *x, const scale *y, FILE *page) {
    for (int i = 0; i <= x->steps; i++) {
        int at = LEFT + WIDTH * i / x->steps;
        fprintf(page,
                "<path class='grid' d='M%d %dv%d'/>"
                "<text class='muted' x='%d' y='%d' text-anchor='middle'>%g</text>\n",
                at, TOP, HEIGHT, at, TOP + HEIGHT + 18, (x->first + i) * x->step);
    }
    for (int i = 0; i <= y->steps; i++) {
        int at = TOP + HEIGHT - HEIGHT * i / y->steps;
        fprintf(page,
                "<path class='grid' d='M%d %dh%d'/>"
                "<text class='muted' x='%d' y='%d' text-anchor='end'>%s%g</text>\n",
                LEFT, at, WIDTH, LEFT - 8, at + 4, line->logarithmic ? "1e" : "",
                (y->first + i) * y->step);
    }
    fprintf(page, "<text class='muted' x='%d' y='%d' text-anchor='middle'>%s</text>\n",
            LEFT + WIDTH / 2, TOP + HEIGHT + 36, line->along);
}

/* With round caps, a stroke of no length is a dot. */
static void draw_points(const curve *line, const scale *x, const scale *y, bool joined,
                        FILE *page) {
    fprintf(page,
            "<path fill='none' stroke='var(--series-1)' stroke-width='%d' stroke-linecap='round' "
            "stroke-linejoin='round' d='",
            joined ? 2 : 6);
    bool continues = false;
    for (int64_t i = 0; i < line->count; i++) {
        bool is_shown = isfinite(height_of(line, i));
        if (is_shown)
            fprintf(page, "%c%.1f %.1fh0", continues ? 'L' : 'M',
                    LEFT + WIDTH * share_of(x, line->points[i].x),
                    TOP + HEIGHT * (1 - share_of(y, height_of(line, i))));
        continues = joined && is_shown;
    }
    fputs("'/>\n", page);
}

void curve_plot(FILE *page, const curve *line) {
    double low = NAN, high = NAN;
    for (int64_t i = 0; i < line->count; i++)
        if (isfinite(height_of(line, i))) {
            low = fmin(low, height_of(line, i));
            high = fmax(high, height_of(line, i));
        }
    if (isnan(low))
        return;
    scale x = fit_scale(line->points[0].x, line->points[line->count - 1].x, true);
    scale y = fit_scale(low, high, line->logarithmic);
    int width = LEFT + WIDTH + RIGHT;
    fprintf(page,
            "<figure style='width:%dpx'>\n<svg viewBox='0 0 %d %d' role='img' aria-label='%s'>\n",
            width, width, TOP + HEIGHT + BOTTOM, line->label);
    draw_grid(line, &x, &y, page);
    draw_points(line, &x, &y, true, page);
    if (line->count <= MAX_MARKED_POINTS)
        draw_points(line, &x, &y, false, page);
    fputs("</svg>\n<figcaption>", page);
    write_markup_text(page, line->caption);
    fputs("</figcaption>\n</figure>\n", page);
}
