#include "axes.h"

#include "page.h"
#include "units.h"

#include <math.h>

enum { RIGHT = 30, BOTTOM = 42 }; /* pixels */
enum { MAX_STEPS = 6 };

scale fit_scale(double low, double high, bool whole) {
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

double pixel_across(const axes *frame, double x) {
    return AXES_LEFT + frame->width * share_of(&frame->x, x);
}

double pixel_down(const axes *frame, double y) {
    return AXES_TOP + frame->height * (1 - share_of(&frame->y, y));
}

void begin_figure(FILE *page, const axes *frame) {
    fprintf(page, "<figure style='width:%dpx'>\n", AXES_LEFT + frame->width + RIGHT);
}

void draw_axes(FILE *page, const axes *frame, const char *label) {
    const scale *x = &frame->x, *y = &frame->y;
    int bottom = AXES_TOP + frame->height;
    fprintf(page, "<svg viewBox='0 0 %d %d' role='img' aria-label='%s'>\n",
            AXES_LEFT + frame->width + RIGHT, bottom + BOTTOM, label);
    for (int i = 0; i <= x->steps; i++) {
        int at = AXES_LEFT + frame->width * i / x->steps;
        fprintf(page,
                "<path class='grid' d='M%d %dv%d'/>"
                "<text class='muted' x='%d' y='%d' text-anchor='middle'>%g</text>\n",
                at, AXES_TOP, frame->height, at, bottom + 18, (x->first + i) * x->step);
    }
    for (int i = 0; i <= y->steps; i++) {
        int at = bottom - frame->height * i / y->steps;
        fprintf(page,
                "<path class='grid' d='M%d %dh%d'/>"
                "<text class='muted' x='%d' y='%d' text-anchor='end'>%s%g</text>\n",
                AXES_LEFT, at, frame->width, AXES_LEFT - 8, at + 4, frame->logarithmic ? "1e" : "",
                (y->first + i) * y->step);
    }
    fprintf(page, "<text class='muted' x='%d' y='%d' text-anchor='middle'>%s</text>\n",
            AXES_LEFT + frame->width / 2, bottom + 36, frame->along);
}

void begin_stroke(FILE *page, int line, int width) {
    fprintf(page,
            "<path fill='none' stroke='var(--series-%d)' stroke-width='%d' stroke-linecap='round' "
            "stroke-linejoin='round'%s d='",
            line % PAGE_COLOURS + 1, width, line < PAGE_COLOURS ? "" : " stroke-dasharray='4 4'");
}
