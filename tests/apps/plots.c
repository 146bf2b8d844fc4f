/* The report's figures, from made-up spans and values. */
#include "checks.h"
#include "report/picture.h"
#include "report/timeline_plot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static char drawn[1 << 18];

static FILE *open_page(void) {
    return fmemopen(drawn, sizeof drawn, "w");
}

static void draw_timeline(sluice_timeline timeline) {
    FILE *page = open_page();
    ASSERT_OK(timeline_plot(page, &timeline));
    fclose(page);
}

static void lanes_are_in_order_with_their_busy_share(void) {
    sluice_span spans[] = {{"sim:0 mover 10", "upload", SLUICE_SPAN_UPLOAD, 1, 1, 2, 2048},
                           {"sim:0 stream 0", "<gemm>", SLUICE_SPAN_TASK, 1, 2, 5, 0},
                           {"sim:0 mover 9", "download", SLUICE_SPAN_DOWNLOAD, 1, 3, 5, 8}};
    draw_timeline((sluice_timeline){spans, 3, 0});
    const char *rest = drawn;
    for (const char *const *word =
             WORDS("stream 0", ">75%<", "mover 9", ">50%<", "mover 10", ">25%<");
         rest && *word; word++)
        rest = strstr(rest, *word);
    CU_ASSERT_PTR_NOT_NULL(rest);
    ASSERT_HAS(drawn, "&#60;gemm&#62;, 3.00 s", "upload, 1.00 s, 2.00 KiB");
}

static void longest_timeline_makes_a_small_figure(void) {
    static sluice_span spans[SLUICE_MAX_SPANS];
    for (int i = 0; i < SLUICE_MAX_SPANS; i++)
        spans[i] = (sluice_span){"cpu", "gemm", SLUICE_SPAN_TASK, 0, i, i + 0.5, 0};
    draw_timeline((sluice_timeline){spans, SLUICE_MAX_SPANS, 17});
    ASSERT_HAS(drawn, ">50%<", "17 later spans", "</figure>");
    CU_ASSERT(strlen(drawn) < 20000);
}

static void picture_colours_signs_and_marks_what_is_not_finite(void) {
    const double values[] = {-2, 0, NAN, 2, INFINITY, 0};
    sluice_settings settings = sluice_settings_default();
    sluice_context *context = NULL;
    sluice_array *array = NULL;
    ASSERT_OK(sluice_context_create(&settings, &context));
    ASSERT_OK(sluice_array_wrap(context, &(sluice_extent){SLUICE_F64, 2, {2, 3}}, values, NULL,
                                SLUICE_READ, &array));
    FILE *page = open_page();
    ASSERT_OK(picture_plot(page, "/C", array));
    fclose(page);
    ASSERT_HAS(drawn, "'#145096' d='M0 0h1'", "'#f7f7f7' d='M1 0h1M2 1h1'", "'#af1e28' d='M0 1h1'",
               "'#000000' d='M2 0h1M1 1h1'", "/C, 2 x 3. Black is NaN");
    ASSERT_OK(sluice_array_destroy(array));
    ASSERT_OK(sluice_context_destroy(context));
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(lanes_are_in_order_with_their_busy_share),
        TEST_CASE(longest_timeline_makes_a_small_figure),
        TEST_CASE(picture_colours_signs_and_marks_what_is_not_finite),
    };
    return RUN_TESTS(cases);
}
