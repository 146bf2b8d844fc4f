#include "state_course.h"

#include "page.h"
#include "text.h"

#include <inttypes.h>
#include <sizes.h>

enum { WIDTH = 1040, STRIP_WIDTH = 780, LINE = 20, KEY_WIDTH = 86 }; /* pixels */
enum { MAX_STRIPS = 40, MAX_KEYS = 12, GOLDEN_ANGLE = 137 };

static void draw_block(FILE *page, double left, int64_t top, double width, int64_t state) {
    fprintf(page, "<rect x='%.2f' y='%" PRId64 "' width='%.2f' height='%d' fill='", left, top,
            width, LINE - 4);
    if (state < PAGE_COLOURS)
        fprintf(page, "var(--series-%" PRId64 ")'/>", state + 1);
    else
        fprintf(page, "hsl(%" PRId64 " 45%% 40%%)'/>", state * GOLDEN_ANGLE % 360);
}

/* At most a sample for each pixel. */
static void draw_strip(FILE *page, const int32_t *states, int64_t count, double width,
                       int64_t top) {
    int64_t samples = least(count, STRIP_WIDTH);
    double step = width / (double)samples;
    for (int64_t first = 0, end = 0; first < samples; first = end) {
        int32_t state = states[first * count / samples];
        while (end < samples && states[end * count / samples] == state)
            end++;
        draw_block(page, (double)first * step, top, (double)(end - first) * step, state);
    }
}

void state_course_plot(FILE *page, const state_course *course) {
    int64_t strips = least(course->subject_count, MAX_STRIPS), longest = 0;
    for (int64_t i = 0; i < strips; i++)
        longest = most(longest, course->windows[i]);
    int64_t bottom = strips * LINE + LINE / 2;
    fprintf(page,
            "<figure>\n<svg viewBox='0 0 %d %" PRId64
            "' shape-rendering='crispEdges' role='img' aria-label='States over time'>\n",
            WIDTH, bottom + LINE);
    const int32_t *states = course->sequence;
    for (int64_t i = 0; i < strips; states += course->windows[i++]) {
        draw_strip(page, states, course->windows[i],
                   STRIP_WIDTH * (double)course->windows[i] / (double)longest, i * LINE);
        fprintf(page, "\n<text x='%d' y='%" PRId64 "'>", STRIP_WIDTH + 8, i * LINE + 12);
        write_markup_text(page, course->names[i]);
        fputs("</text>\n", page);
    }
    for (int64_t state = 0; state < least(course->state_count, MAX_KEYS); state++) {
        draw_block(page, (double)state * KEY_WIDTH, bottom, LINE - 4, state);
        fprintf(page, "<text x='%" PRId64 "' y='%" PRId64 "'>state %" PRId64 "</text>\n",
                state * KEY_WIDTH + LINE, bottom + 12, state);
    }
    fprintf(page, "</svg>\n<figcaption>The state of each window, over %" PRId64 " windows",
            longest);
    if (strips < course->subject_count)
        fprintf(page, ", for the first %" PRId64 " of %" PRId64 " subjects", strips,
                course->subject_count);
    fputs(".</figcaption>\n</figure>\n", page);
}
