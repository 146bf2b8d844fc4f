#include "time_course.h"

#include "axes.h"
#include "page.h"

#include <math.h>
#include <sizes.h>

enum { WIDTH = 240, HEIGHT = 120, LARGE_WIDTH = 400, LARGE_HEIGHT = 240 }; /* pixels */
enum { MAX_SPANS = 128 };

static double time_at(const time_course *course, int64_t index) {
    if (course->times)
        return course->times[index * course->stride];
    return course->last_time * (double)index / (double)most(course->count - 1, 1);
}

static bool is_within(const time_course *course, double time) {
    return time >= 0 && time <= course->last_time;
}

/* The first places of the least and the greatest finite value, or -1. */
typedef struct {
    int64_t lowest, highest;
} extremes;

static extremes extremes_in(const time_course *course, const double *values, int64_t span,
                            int64_t span_count) {
    extremes found = {-1, -1};
    int64_t stride = course->stride, end = course->count * (span + 1) / span_count;
    for (int64_t i = course->count * span / span_count; i < end; i++) {
        if (!isfinite(values[i * stride]))
            continue;
        if (found.lowest < 0 || values[i * stride] < values[found.lowest * stride])
            found.lowest = i;
        if (found.highest < 0 || values[i * stride] > values[found.highest * stride])
            found.highest = i;
    }
    return found;
}

typedef struct {
    double low, high;
} range;

static void widen(range *seen, const time_course *course, const double *values) {
    extremes found = extremes_in(course, values, 0, 1);
    if (found.lowest >= 0)
        *seen = (range){fmin(seen->low, values[found.lowest * course->stride]),
                        fmax(seen->high, values[found.highest * course->stride])};
}

static double margin_of(const time_course *course, int64_t index) {
    return course->margins ? course->margins[index] : 0;
}

/* Bands are cut at 0 if no line goes below it. */
static scale fit_values(const time_course *course) {
    range lines = {NAN, NAN}, bands = lines;
    for (int i = 0; i < course->line_count; i++) {
        widen(&lines, course, course->lines[i].values);
        if (course->lines[i].low) {
            widen(&bands, course, course->lines[i].low);
            widen(&bands, course, course->lines[i].high);
        }
    }
    double low = fmin(lines.low, lines.low >= 0 && bands.low < 0 ? 0 : bands.low);
    double high = fmax(lines.high, bands.high);
    for (int64_t i = 0; i < course->observed_count; i++)
        if (is_within(course, course->observed[i].x)) {
            low = fmin(low, course->observed[i].y - margin_of(course, i));
            high = fmax(high, course->observed[i].y + margin_of(course, i));
        }
    return isnan(low) ? fit_scale(0, 0, true) : fit_scale(low, high, course->is_count);
}

typedef struct {
    FILE *page;
    const time_course *course;
    axes frame;
    bool continues; /* the path has a point */
} drawing;

static void add_point(drawing *pen, const double *values, int64_t index) {
    if (index < 0)
        return;
    fprintf(pen->page, "%c%.1f %.1f", pen->continues ? 'L' : 'M',
            pixel_across(&pen->frame, time_at(pen->course, index)),
            fmin(pixel_down(&pen->frame, values[index * pen->course->stride]),
                 AXES_TOP + pen->frame.height));
    pen->continues = true;
}

/* Both extremes of each span, in their order. */
static void add_points(drawing *pen, const double *values, bool backwards) {
    int64_t spans = least(pen->course->count, MAX_SPANS);
    for (int64_t i = 0; i < spans; i++) {
        extremes found = extremes_in(pen->course, values, backwards ? spans - 1 - i : i, spans);
        bool lowest_leads = (found.lowest < found.highest) != backwards;
        add_point(pen, values, lowest_leads ? found.lowest : found.highest);
        if (found.lowest != found.highest)
            add_point(pen, values, lowest_leads ? found.highest : found.lowest);
    }
}

void draw_line_key(FILE *page, int line) {
    fputs("<svg width='30' height='10' aria-hidden='true'>", page);
    begin_stroke(page, line, 2);
    fputs("M1 5h21'/></svg>", page);
}

/* The more there are, the fainter, so that lines show through all of them. */
static void draw_band(drawing pen, int line) {
    fprintf(pen.page, "<path fill='var(--series-%d)' opacity='%.2f' d='", line % PAGE_COLOURS + 1,
            fmin(0.2, 0.45 / pen.course->line_count));
    add_points(&pen, pen.course->lines[line].high, false);
    add_points(&pen, pen.course->lines[line].low, true);
    fputs("'/>\n", pen.page);
}

/* A stroke of no length is a dot, for a run of one value. */
static void draw_line(drawing pen, int line) {
    begin_stroke(pen.page, line, pen.course->count > 1 ? 2 : 10);
    add_points(&pen, pen.course->lines[line].values, false);
    fputs(pen.continues ? "h0'/>\n" : "'/>\n", pen.page);
}

/* Whether a mark would add nothing to one that is there. It notes this one. */
static bool is_covered(bool *covered) {
    bool was_covered = *covered;
    *covered = true;
    return was_covered;
}

static void draw_events(const drawing *pen) {
    bool covered[AXES_LEFT + LARGE_WIDTH + 1] = {0};
    for (int64_t i = 0; i < pen->course->event_count; i++) {
        double x = pixel_across(&pen->frame, pen->course->events[i]);
        if (is_within(pen->course, pen->course->events[i]) && !is_covered(&covered[(int)x]))
            fprintf(pen->page,
                    "<path class='event' stroke='var(--ink)' stroke-dasharray='1 3' "
                    "d='M%.1f %dv%d'/><path fill='var(--ink)' d='M%.1f %dl-4 -7h8z'/>\n",
                    x, AXES_TOP, pen->frame.height, x, AXES_TOP);
    }
}

static void draw_observed(const drawing *pen) {
    enum { GRAIN = 4 }; /* pixels */
    bool covered[(AXES_LEFT + LARGE_WIDTH) / GRAIN + 1][(AXES_TOP + LARGE_HEIGHT) / GRAIN + 1] = {
        {0}};
    fputs("<path class='observed' fill='none' stroke='var(--ink)' stroke-width='1.5' d='",
          pen->page);
    for (int64_t i = 0; i < pen->course->observed_count; i++) {
        curve_point point = pen->course->observed[i];
        double x = pixel_across(&pen->frame, point.x), y = pixel_down(&pen->frame, point.y);
        if (is_within(pen->course, point.x) && isfinite(y) &&
            !is_covered(&covered[(int)x / GRAIN][(int)y / GRAIN]))
            fprintf(pen->page, "M%.1f %.1fm0 -3a3 3 0 1 0 .01 0", x, y);
    }
    fputs("'/>\n", pen->page);
}

static void draw_margins(const drawing *pen) {
    fputs("<path class='margins' stroke='var(--ink)' d='", pen->page);
    for (int64_t i = 0; i < pen->course->observed_count; i++) {
        curve_point point = pen->course->observed[i];
        double margin = pen->course->margins[i];
        if (is_within(pen->course, point.x))
            fprintf(pen->page, "M%.1f %.1fm-4 0h8m-4 0V%.1fm-4 0h8",
                    pixel_across(&pen->frame, point.x), pixel_down(&pen->frame, point.y - margin),
                    pixel_down(&pen->frame, point.y + margin));
    }
    fputs("'/>\n", pen->page);
}

void time_course_plot(FILE *page, const time_course *course) {
    const drawing pen = {.page = page,
                         .course = course,
                         .frame = {.x = fit_scale(0, course->last_time, false),
                                   .y = fit_values(course),
                                   .width = course->is_large ? LARGE_WIDTH : WIDTH,
                                   .height = course->is_large ? LARGE_HEIGHT : HEIGHT,
                                   .along = course->time_unit}};
    begin_figure(page, &pen.frame);
    fprintf(page, "<figcaption><strong>%s</strong>", course->title);
    if (*course->unit)
        fprintf(page, " (%s)", course->unit);
    fputs("</figcaption>\n", page);
    draw_axes(page, &pen.frame, course->title);
    for (int line = 0; line < course->line_count; line++)
        if (course->lines[line].low)
            draw_band(pen, line);
    draw_events(&pen);
    for (int line = course->line_count - 1; line >= 0; line--)
        draw_line(pen, line);
    if (course->margins)
        draw_margins(&pen);
    if (course->observed_count > 0)
        draw_observed(&pen);
    fputs("</svg>\n</figure>\n", page);
}
