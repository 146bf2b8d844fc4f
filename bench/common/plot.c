#include "plot.h"

#include "units.h"

#include "figures.h"
#include "table.h"
#include "text.h"

#include <string.h>

enum { MARGIN = 20, LINE = 22, BAR = 16, TITLE = 40, AXIS = 44, BARS_WIDTH = 560, VALUES = 130 };
enum { LETTER_WIDTH = 7, REMARKS = 200 };

/* Okabe-Ito, which colour-blind readers can tell apart. */
static const char row_colour[] = "#56b4e9", first_row_colour[] = "#0072b2",
                  peer_colour[] = "#e69f00", ceiling_colour[] = "#5d6878";

typedef struct {
    FILE *image;
    const plot_metric *metric;
    int left;     /* of the bars */
    int top;      /* of what is drawn next */
    double scale; /* pixels a unit, or a decade */
    double least; /* where a logarithmic axis begins */
    int decades;  /* of that axis, or 0 for bars */
} canvas;

static size_t bar_count(const json_t *problem) {
    return json_array_size(json_object_get(problem, "references")) +
           json_array_size(json_object_get(problem, "rows"));
}

/* References come first, then rows. */
static const json_t *bar_at(const json_t *problem, size_t index) {
    const json_t *references = json_object_get(problem, "references");
    size_t count = json_array_size(references);
    return index < count ? json_array_get(references, index)
                         : json_array_get(json_object_get(problem, "rows"), index - count);
}

static const char *bar_colour(const json_t *bar) {
    const char *role = get_text(bar, "role");
    if (*role)
        return strcmp(role, "peer") == 0 ? peer_colour : ceiling_colour;
    return get_flag(bar, "automatic") ? first_row_colour : row_colour;
}

static void draw_tick(const canvas *plot, double x, int height, double value) {
    int bottom = plot->top + height;
    fprintf(plot->image,
            "<path d='M%.1f %dV%d' stroke='#dde2e9'/>"
            "<text x='%.1f' y='%d' text-anchor='middle' fill='#5d6878'>%g</text>\n",
            x, plot->top, bottom, x, bottom + 15, value);
}

static void draw_unit(const canvas *plot, int height, const char *remark) {
    fprintf(plot->image, "<text x='%d' y='%d' text-anchor='middle' fill='#5d6878'>%s%s</text>\n",
            plot->left + BARS_WIDTH / 2, plot->top + height + 32, plot->metric->unit, remark);
}

static void draw_axis(canvas *plot, double longest, int height) {
    double step = round_step(longest / 6);
    int steps = (int)ceil(longest / step);
    plot->scale = BARS_WIDTH / (steps * step);
    for (int i = 0; i <= steps; i++)
        draw_tick(plot, plot->left + i * step * plot->scale, height, i * step);
    draw_unit(plot, height, "");
}

static void draw_label(const canvas *plot, const json_t *bar) {
    fprintf(plot->image, "<text x='%d' y='%d' text-anchor='end'>", plot->left - 8,
            plot->top + BAR - 1);
    write_markup_text(plot->image, get_text(bar, "label"));
    if (*get_text(bar, "memory"))
        fprintf(plot->image, " (%s)", get_text(bar, "memory"));
    fputs("</text>", plot->image);
}

static void draw_absence(const canvas *plot, const json_t *bar) {
    const char *why = get_flag(bar, "refused")  ? "refused"
                      : get_flag(bar, "failed") ? "failed"
                                                : "not a timing";
    fprintf(plot->image, "<text x='%d' y='%d' fill='#5d6878'>%s</text>\n", plot->left + 6,
            plot->top + BAR - 1, why);
}

static void draw_bar(canvas *plot, const json_t *bar) {
    FILE *image = plot->image;
    int baseline = plot->top + BAR - 1;
    draw_label(plot, bar);
    double value = get_figure(bar, plot->metric->key);
    if (isnan(value)) {
        draw_absence(plot, bar);
    } else {
        fprintf(image,
                "<rect x='%d' y='%d' width='%.1f' height='%d' fill='%s'/>"
                "<text x='%.1f' y='%d'>%.*f",
                plot->left, plot->top + (LINE - BAR) / 2, value * plot->scale, BAR, bar_colour(bar),
                plot->left + value * plot->scale + 6, baseline, decimals_for(value), value);
        if (json_object_get(bar, "ceiling_share"))
            fprintf(image, " (%.0f%%)", 100 * get_figure(bar, "ceiling_share"));
        fputs("</text>\n", image);
    }
    plot->top += LINE;
}

static void draw_bars(canvas *plot, const json_t *problem) {
    double longest = 0;
    for (size_t i = 0; i < bar_count(problem); i++)
        longest = fmax(longest, get_figure(bar_at(problem, i), plot->metric->key));
    if (longest > 0)
        draw_axis(plot, longest, (int)bar_count(problem) * LINE);
    for (size_t i = 0; i < bar_count(problem); i++)
        draw_bar(plot, bar_at(problem, i));
}

/* NaN if it has no bound. */
static double quantile_at(const canvas *plot, const json_t *bar, size_t index) {
    return get_figure(json_array_get(json_object_get(bar, "quantiles"), index), plot->metric->key);
}

static size_t quantile_count(const json_t *bar) {
    return json_array_size(json_object_get(bar, "quantiles"));
}

static double place_of_quantile(const canvas *plot, const json_t *bar, size_t index) {
    double value = quantile_at(plot, bar, index);
    return plot->left + (isnan(value) ? BARS_WIDTH : log10(value / plot->least) * plot->scale);
}

/* The rate of the work beside the frames, and the frames that were lost. */
static void draw_remarks(const canvas *plot, const json_t *bar) {
    double rate = get_figure(bar, "tflops"), dropped = get_figure(bar, "dropped");
    fprintf(plot->image, "<text x='%d' y='%d'>", plot->left + BARS_WIDTH + 6, plot->top + BAR - 1);
    if (rate > 0)
        fprintf(plot->image, "%.*f TFLOP/s%s", decimals_for(rate), rate, dropped > 0 ? ", " : "");
    if (dropped > 0)
        fprintf(plot->image, "%.0f dropped", dropped);
    fputs("</text>\n", plot->image);
}

/* Nested boxes, each taller than the one around it, and a mark at the median. */
static void draw_spread(canvas *plot, const json_t *bar) {
    draw_label(plot, bar);
    size_t count = quantile_count(bar), boxes = count / 2;
    double middle = plot->top + LINE / 2.0;
    for (size_t i = 0; i < boxes; i++) {
        double from = place_of_quantile(plot, bar, i);
        double height = 1 + (BAR - 1) * (double)i / (double)(boxes - 1);
        fprintf(plot->image, "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='%s'/>", from,
                middle - height / 2, place_of_quantile(plot, bar, count - 1 - i) - from, height,
                first_row_colour);
    }
    if (count > 0)
        fprintf(plot->image, "<path d='M%.1f %.1fv%d' stroke='%s' stroke-width='1.5'/>",
                place_of_quantile(plot, bar, boxes), middle - BAR / 2.0, BAR, peer_colour);
    else if (isnan(get_figure(bar, "tflops")))
        draw_absence(plot, bar);
    draw_remarks(plot, bar);
    plot->top += LINE;
}

/* All problems share one logarithmic axis, if any row has quantiles. */
static void fit_spreads(canvas *plot, const json_t *problems) {
    double least = INFINITY, most = 0;
    for (size_t p = 0; p < json_array_size(problems); p++)
        for (size_t i = 0; i < bar_count(json_array_get(problems, p)); i++) {
            const json_t *bar = bar_at(json_array_get(problems, p), i);
            for (size_t q = 0; q < quantile_count(bar); q++) {
                least = fmin(least, quantile_at(plot, bar, q));
                most = fmax(most, quantile_at(plot, bar, q));
            }
        }
    if (most == 0)
        return;
    plot->least = pow(10, floor(log10(least)));
    plot->decades = (int)floor(log10(most / plot->least)) + 1;
    plot->scale = (double)BARS_WIDTH / plot->decades;
}

static void draw_spreads(canvas *plot, const json_t *problem) {
    int height = (int)bar_count(problem) * LINE;
    for (int i = 0; i <= plot->decades; i++)
        draw_tick(plot, plot->left + i * plot->scale, height, plot->least * pow(10, i));
    draw_unit(plot, height, "; from the median, boxes end at p75, p90, p99, p99.9 and the maximum");
    for (size_t i = 0; i < bar_count(problem); i++)
        draw_spread(plot, bar_at(problem, i));
}

static void draw_problem(canvas *plot, const json_t *problem) {
    fprintf(plot->image, "<text x='%d' y='%d' font-size='15' font-weight='bold'>", MARGIN,
            plot->top + TITLE - 12);
    write_markup_text(plot->image, get_text(problem, "title"));
    fputs("</text>\n", plot->image);
    plot->top += TITLE;
    if (plot->decades > 0)
        draw_spreads(plot, problem);
    else
        draw_bars(plot, problem);
    plot->top += AXIS;
}

const file_kind plot_kind = {"plot", "<svg class='sluice-bench'"};

void plot_write(FILE *image, const json_t *document, const plot_metric *metric) {
    const json_t *problems = json_object_get(document, "problems");
    int height = 2 * MARGIN + LINE;
    size_t letters = 0;
    for (size_t p = 0; p < json_array_size(problems); p++) {
        const json_t *problem = json_array_get(problems, p);
        height += TITLE + (int)bar_count(problem) * LINE + AXIS;
        for (size_t i = 0; i < bar_count(problem); i++) {
            const json_t *bar = bar_at(problem, i);
            size_t length = strlen(get_text(bar, "label")) + strlen(get_text(bar, "memory")) + 3;
            letters = length > letters ? length : letters;
        }
    }
    canvas plot = {.image = image,
                   .metric = metric,
                   .left = MARGIN + (int)letters * LETTER_WIDTH,
                   .top = MARGIN + LINE};
    fit_spreads(&plot, problems);
    int width = plot.left + BARS_WIDTH + (plot.decades > 0 ? REMARKS : VALUES);
    fprintf(image,
            "%s xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
            "font-family='Liberation Sans, Arial, sans-serif' font-size='12' fill='#1c2430'>\n"
            "<rect width='100%%' height='100%%' fill='#fff'/>\n"
            "<text x='%d' y='%d' fill='#5d6878'>",
            plot_kind.signature, width, height, width, height, MARGIN, MARGIN + 12);
    write_markup_text(image, get_text(json_object_get(document, "machine"), "summary"));
    fputs("</text>\n", image);
    for (size_t p = 0; p < json_array_size(problems); p++)
        draw_problem(&plot, json_array_get(problems, p));
    fputs("</svg>\n", image);
}
