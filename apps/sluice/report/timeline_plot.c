#include "timeline_plot.h"

#include "program.h"
#include "text.h"
#include "units.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Pixels. */
enum {
    WIDTH = 1040,
    LEFT = 150,
    COLUMNS = 840,
    TOP = 54,
    BAR_HEIGHT = 16,
    LANE_PITCH = 21,
    DEVICE_GAP = 12,
    LEAST_BOX = 4, /* a narrower span only adds to its columns' fill */
    LEGEND_PITCH = 110
};

static const char *const kind_names[] = {
    [SLUICE_SPAN_TASK] = "compute",      [SLUICE_SPAN_UPLOAD] = "upload",
    [SLUICE_SPAN_DOWNLOAD] = "download", [SLUICE_SPAN_COPY] = "copy",
    [SLUICE_SPAN_READ] = "file read",    [SLUICE_SPAN_WRITE] = "file write"};
enum { KIND_COUNT = COUNT_OF(kind_names) };

typedef struct {
    const sluice_span *spans;
    int64_t count;
    bool computes;
    int y;
} lane;

typedef struct {
    FILE *page;
    double start, end; /* seconds */
    bool has_kind[KIND_COUNT];
    lane *lanes;
    size_t lane_count;
    int bottom;
} plot;

static int compare_by_lane(const void *first, const void *second) {
    return strcmp(((const sluice_span *)first)->lane, ((const sluice_span *)second)->lane);
}

/* By device, with its streams above its movers, and "mover 9" above "mover 10". */
static int compare_lanes(const void *first, const void *second) {
    const lane *a = first, *b = second;
    if (a->spans->device != b->spans->device)
        return a->spans->device - b->spans->device;
    if (a->computes != b->computes)
        return b->computes - a->computes;
    return strverscmp(a->spans->lane, b->spans->lane);
}

static void gather_lanes(plot *figure, sluice_timeline *timeline) {
    qsort(timeline->spans, timeline->count, sizeof *timeline->spans, compare_by_lane);
    for (int64_t i = 0; i < timeline->count; i++) {
        const sluice_span *span = &timeline->spans[i];
        if (i == 0 || compare_by_lane(span - 1, span) != 0)
            figure->lanes[figure->lane_count++].spans = span;
        lane *current = &figure->lanes[figure->lane_count - 1];
        current->count++;
        current->computes |= span->kind == SLUICE_SPAN_TASK;
        figure->has_kind[span->kind] = true;
        figure->start = fmin(figure->start, span->start);
        figure->end = fmax(figure->end, span->end);
    }
    figure->end = fmax(figure->end, figure->start + 1e-6);
}

static void place_lanes(plot *figure) {
    qsort(figure->lanes, figure->lane_count, sizeof *figure->lanes, compare_lanes);
    figure->bottom = TOP;
    for (size_t i = 0; i < figure->lane_count; i++) {
        if (i > 0 && figure->lanes[i].spans->device != figure->lanes[i - 1].spans->device)
            figure->bottom += DEVICE_GAP;
        figure->lanes[i].y = figure->bottom;
        figure->bottom += LANE_PITCH;
    }
}

static double column_of(const plot *figure, double seconds) {
    return (seconds - figure->start) / (figure->end - figure->start) * COLUMNS;
}

static void draw_legend(const plot *figure) {
    int x = LEFT;
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        if (!figure->has_kind[kind])
            continue;
        fprintf(figure->page,
                "<rect x='%d' y='3' width='12' height='12' rx='2' fill='var(--series-%d)'/>"
                "<text x='%d' y='13'>%s</text>\n",
                x, kind + 1, x + 18, kind_names[kind]);
        x += LEGEND_PITCH;
    }
}

static void draw_axis(const plot *figure) {
    double length = figure->end - figure->start;
    double step = round_step(length / 10);
    double scale = length >= 1 ? 1 : 1e3;
    for (int tick = 0; tick * step <= length; tick++) {
        double x = LEFT + column_of(figure, figure->start + tick * step);
        fprintf(figure->page,
                "<path class='grid' d='M%.1f %dV%d'/>"
                "<text class='muted' x='%.1f' y='%d' text-anchor='middle'>%g %s</text>\n",
                x, TOP - 8, figure->bottom, x, TOP - 13, tick * step * scale,
                length >= 1 ? "s" : "ms");
    }
    fprintf(figure->page, "<text class='muted' x='%d' y='%d' text-anchor='end'>busy</text>\n",
            WIDTH, TOP - 13);
}

static void draw_box(const plot *figure, const sluice_span *span, int y) {
    double left = column_of(figure, span->start);
    double seam = 0.6; /* tells one span from the next */
    fprintf(figure->page,
            "<rect x='%.1f' y='%d' width='%.1f' height='%d' fill='var(--series-%d)'><title>",
            LEFT + left, y, column_of(figure, span->end) - left - seam, BAR_HEIGHT, span->kind + 1);
    write_markup_text(figure->page, span->name);
    fprintf(figure->page, ", %s", format_duration(span->end - span->start).text);
    if (span->bytes)
        fprintf(figure->page, ", %s", format_bytes(span->bytes).text);
    fputs("</title></rect>\n", figure->page);
}

static void add_cover(double *cover, double left, double right) {
    for (int column = (int)left; column < right && column < COLUMNS; column++)
        cover[column] += fmin(right, column + 1) - fmax(left, column);
}

/* Stacks one kind's share of each column on what is `filled` already. Anything at all gets a pixel,
 * so that a brief copy can be seen. */
static void draw_cover(FILE *page, int kind, int y, const double *cover, int *filled) {
    bool begun = false;
    for (int column = 0; column < COLUMNS; column++) {
        if (cover[column] <= 0)
            continue;
        int height =
            (int)fmin(fmax(round(cover[column] * BAR_HEIGHT), 1), BAR_HEIGHT - filled[column]);
        if (!begun)
            fprintf(page, "<path transform='translate(%d.5 %d)' stroke='var(--series-%d)' d='",
                    LEFT, y, kind + 1);
        fprintf(page, "M%d %dv-%d", column, BAR_HEIGHT - filled[column], height);
        filled[column] += height;
        begun = true;
    }
    if (begun)
        fputs("'/>\n", page);
}

static void draw_lane(const plot *figure, const lane *row) {
    double cover[KIND_COUNT][COLUMNS] = {0};
    double busy = 0;
    for (int64_t i = 0; i < row->count; i++) {
        const sluice_span *span = &row->spans[i];
        double left = column_of(figure, span->start), right = column_of(figure, span->end);
        busy += right - left;
        if (right - left >= LEAST_BOX)
            draw_box(figure, span, row->y);
        else
            add_cover(cover[span->kind], left, right);
    }
    int filled[COLUMNS] = {0};
    for (int kind = 0; kind < KIND_COUNT; kind++)
        draw_cover(figure->page, kind, row->y, cover[kind], filled);
    int baseline = row->y + BAR_HEIGHT - 4;
    fprintf(figure->page, "<text x='0' y='%d'>", baseline);
    write_markup_text(figure->page, row->spans->lane);
    fprintf(figure->page, "</text><text x='%d' y='%d' text-anchor='end'>%.0f%%</text>\n", WIDTH,
            baseline, 100 * busy / COLUMNS);
}

static void draw_figure(const plot *figure, const sluice_timeline *timeline) {
    FILE *page = figure->page;
    fprintf(page,
            "<figure>\n<svg width='%d' viewBox='0 0 %d %d' role='img' aria-label='Timeline'>\n",
            WIDTH, WIDTH, figure->bottom);
    for (size_t i = 0; i < figure->lane_count; i++)
        fprintf(page, "<rect x='%d' y='%d' width='%d' height='%d' fill='var(--panel)'/>\n", LEFT,
                figure->lanes[i].y, COLUMNS, BAR_HEIGHT);
    draw_legend(figure);
    draw_axis(figure);
    for (size_t i = 0; i < figure->lane_count; i++)
        draw_lane(figure, &figure->lanes[i]);
    fprintf(page,
            "</svg>\n<figcaption>%" PRId64
            " spans over %s. Point at one for its length. Where they "
            "are too short to draw, the height of the colour is the share of time that they fill.",
            timeline->count, format_duration(figure->end - figure->start).text);
    if (timeline->dropped)
        fprintf(page, " The run went on: %" PRId64 " later spans were not kept.",
                timeline->dropped);
    fputs("</figcaption>\n</figure>\n", page);
}

sluice_status timeline_plot(FILE *page, sluice_timeline *timeline) {
    if (timeline->count == 0) {
        fputs("<p>Nothing was computed or copied.</p>\n", page);
        return SLUICE_OK;
    }
    plot figure = {.page = page, .start = INFINITY, .lanes = calloc(timeline->count, sizeof(lane))};
    if (!figure.lanes)
        return sluice_fail(SLUICE_ERROR_MEMORY, "out of memory for the timeline");
    gather_lanes(&figure, timeline);
    place_lanes(&figure);
    draw_figure(&figure, timeline);
    free(figure.lanes);
    return SLUICE_OK;
}
