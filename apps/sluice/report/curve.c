#include "curve.h"

#include "axes.h"
#include "text.h"

#include <math.h>

enum { WIDTH = 400, HEIGHT = 220, MAX_MARKED_POINTS = 60 };

static double height_of(const curve *line, int64_t point) {
    return line->logarithmic ? log10(line->points[point].y) : line->points[point].y;
}

static void draw_points(const curve *line, const axes *frame, bool joined, FILE *page) {
    begin_stroke(page, 0, joined ? 2 : 6);
    bool continues = false;
    for (int64_t i = 0; i < line->count; i++) {
        bool is_shown = isfinite(height_of(line, i));
        if (is_shown)
            fprintf(page, "%c%.1f %.1fh0", continues ? 'L' : 'M',
                    pixel_across(frame, line->points[i].x), pixel_down(frame, height_of(line, i)));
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
    const axes frame = {.x = fit_scale(line->points[0].x, line->points[line->count - 1].x, true),
                        .y = fit_scale(low, high, line->logarithmic),
                        .width = WIDTH,
                        .height = HEIGHT,
                        .along = line->along,
                        .logarithmic = line->logarithmic};
    begin_figure(page, &frame);
    draw_axes(page, &frame, line->label);
    draw_points(line, &frame, true, page);
    if (line->count <= MAX_MARKED_POINTS)
        draw_points(line, &frame, false, page);
    fputs("</svg>\n<figcaption>", page);
    write_markup_text(page, line->caption);
    fputs("</figcaption>\n</figure>\n", page);
}
