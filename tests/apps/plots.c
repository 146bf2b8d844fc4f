/* The report's figures, from made-up spans and values. */
#include "checks.h"
#include "report/brain_planes.h"
#include "report/curve.h"
#include "report/picture.h"
#include "report/time_course.h"
#include "report/timeline_plot.h"

#include <math.h>
#include <sluice/store.h>
#include <stdlib.h>
#include <string.h>

static char drawn[1 << 18];

static FILE *open_page(void) {
    return fmemopen(drawn, sizeof drawn, "w");
}

static bool is_drawn_in_order(const char *const *words) {
    const char *rest = drawn;
    for (; rest && *words; words++)
        rest = strstr(rest, *words);
    return rest;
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
    CU_ASSERT(
        is_drawn_in_order(WORDS("stream 0", ">75%<", "mover 9", ">50%<", "mover 10", ">25%<")));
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

static void draw_picture(sluice_extent extent, const void *values, spectrum_layout layout) {
    sluice_context *context = open_context("cpu", NULL);
    sluice_array *array = NULL;
    ASSERT_OK(sluice_array_wrap(context, &extent, values, NULL, SLUICE_READ, &array));
    FILE *page = open_page();
    ASSERT_OK(picture_plot(page, "/C", array, layout));
    fclose(page);
    ASSERT_OK(sluice_array_destroy(array));
    ASSERT_OK(sluice_context_destroy(context));
}

static void picture_colours_signs_and_marks_what_is_not_finite(void) {
    draw_picture((sluice_extent){SLUICE_F64, 2, {2, 3}}, (double[]){-2, 0, NAN, 2, INFINITY, 0},
                 NO_SPECTRUM);
    ASSERT_HAS(drawn, "'#145096' d='M0 0h1'", "'#f7f7f7' d='M1 0h1M2 1h1'", "'#af1e28' d='M0 1h1'",
               "'#000000' d='M2 0h1M1 1h1'", "/C, 2 x 3. Black is NaN");
}

static void grid_is_cut_through_its_middle(void) {
    double values[3][5][7] = {0};
    values[1][0][6] = values[2][2][5] = -2;
    values[0][4][3] = -1;
    draw_picture((sluice_extent){SLUICE_F64, 3, {3, 5, 7}}, values, NO_SPECTRUM);
    ASSERT_HAS(drawn, "'#145096' d='M6 0h1'", "/C[1, :, :], 5 x 7", "'#145096' d='M5 2h1'",
               "/C[:, 2, :], 3 x 7", "'#86a4c7' d='M4 0h1'", "/C[:, :, 3], 3 x 5");
}

static void spectrum_has_frequency_zero_in_the_middle(void) {
    static double values[301][200][2];
    values[0][0][0] = 600;
    values[0][0][1] = -800;
    const sluice_extent extent = {SLUICE_C128, 2, {301, 200}};
    draw_picture(extent, values, WHOLE_SPECTRUM);
    ASSERT_HAS(drawn, "'#145096' d='M48 48h1'", ">3</text>", "log10 |/C|, 301 x 200");
    draw_picture(extent, values, HALF_SPECTRUM);
    ASSERT_HAS(drawn, "'#145096' d='M0 48h1'");
}

static sluice_status read_ones(void *self, const sluice_store_request *request) {
    (void)self;
    const sluice_box *box = &request->box;
    for (int64_t z = 0; z < box->hi[0] - box->lo[0]; z++)
        for (int64_t y = 0; y < box->hi[1] - box->lo[1]; y++)
            for (int64_t x = 0; x < box->hi[2] - box->lo[2]; x++)
                ((double *)request->data)[z * request->strides[0] + y * request->strides[1] + x] =
                    1;
    return SLUICE_OK;
}

static void huge_grid_is_barely_read(void) {
    sluice_context *context = open_context("cpu", "host-memory", "4M", NULL);
    sluice_array *array = NULL;
    ASSERT_OK(sluice_array_from_store(context, &(sluice_extent){SLUICE_F64, 3, {4096, 4096, 4096}},
                                      &(sluice_store){.read = read_ones, .granule = {1, 1, 2048}},
                                      &array));
    FILE *page = fopen("/dev/null", "w");
    ASSERT_OK(picture_plot(page, "/u", array, NO_SPECTRUM));
    fclose(page);
    int64_t bytes = sluice_context_totals(context).bytes_read;
    CU_ASSERT(bytes > 0 && bytes < 8 << 20);
    ASSERT_OK(sluice_array_destroy(array));
    ASSERT_OK(sluice_context_destroy(context));
}

static void curve_leaves_out_what_has_no_logarithm(void) {
    const curve_point points[] = {{0, 1}, {1, 1e-3}, {2, 0}, {4, 1e-6}};
    FILE *page = open_page();
    curve_plot(page, &(curve){"label", "<caption>", "cycle", points, 4, true});
    fclose(page);
    ASSERT_HAS(drawn, "'M70.0 10.0h0L170.0 120.0h0M470.0 230.0h0'", ">1e-6<", "&#60;caption");
}

static void draw_course(time_course course) {
    course.title = course.unit = course.time_unit = "";
    course.line_count = 1;
    FILE *page = open_page();
    time_course_plot(page, &course);
    fclose(page);
}

/* Both axes run from 0 to 6, over 240 and 120 pixels from (70, 130). */
static void course_has_its_band_and_the_marks_within_its_times(void) {
    const double rows[][3] = {{1, -2, 2}, {NAN, NAN, NAN}, {4, 3, 5}};
    draw_course((time_course){.last_time = 6,
                              .count = 3,
                              .stride = 3,
                              .lines = {{&rows[0][0], &rows[0][1], &rows[0][2]}},
                              .observed = (curve_point[]){{3, 6}, {7, 100}},
                              .observed_count = 2,
                              .events = (double[]){-1, 1.5, 1e300},
                              .event_count = 3});
    ASSERT_HAS(drawn, "d='M70.0 110.0L310.0 50.0h0'",
               "d='M70.0 90.0L310.0 30.0L310.0 70.0L70.0 130.0'",
               "d='M190.0 10.0m0 -3a3 3 0 1 0 .01 0'", "d='M130.0 10v120'");
    CU_ASSERT_PTR_NULL(strstr(strstr(drawn, "'event'") + 1, "'event'"));
}

static void longest_course_is_small_and_keeps_its_spike(void) {
    enum { COUNT = 600001 };
    static double values[COUNT], events[COUNT];
    static curve_point observed[COUNT];
    for (int i = 0; i < COUNT; i++) {
        values[i] = i % 2;
        events[i] = 1e-5 * i;
        observed[i] = (curve_point){events[i], i % 601 * 0.01};
    }
    values[COUNT / 2] = 6;
    draw_course((time_course){.last_time = 6,
                              .count = COUNT,
                              .stride = 1,
                              .lines = {{values}},
                              .observed = observed,
                              .observed_count = COUNT,
                              .events = events,
                              .event_count = COUNT});
    ASSERT_HAS(drawn, "L190.0 10.0L", "</figure>");
    CU_ASSERT(strlen(drawn) < 110000);
}

/* The first axis runs to the left, as in most scans. The peak is at the right, front and top. */
static void brain_is_upright_with_its_right_at_the_right(void) {
    static const int32_t voxels[] = {4, 7, 3, 6, 5, 2, -1, -1, -1};
    static const double affine[] = {-2, 0, 0, 9, 0, 0, 2, 9, 0, 2, 0, 9, 0, 0, 0, 1};
    FILE *page = open_page();
    brain_planes_plot(page, "map", &(voxel_list){3, voxels, affine}, (double[]){1, 0, 5});
    fclose(page);
    CU_ASSERT(is_drawn_in_order(WORDS("d='M1 0h1'", "i = 4: sagittal", "d='M2 0h1'",
                                      "k = 3: coronal", "d='M2 0h1'", "j = 7: axial")));
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(lanes_are_in_order_with_their_busy_share),
        TEST_CASE(longest_timeline_makes_a_small_figure),
        TEST_CASE(picture_colours_signs_and_marks_what_is_not_finite),
        TEST_CASE(grid_is_cut_through_its_middle),
        TEST_CASE(brain_is_upright_with_its_right_at_the_right),
        TEST_CASE(spectrum_has_frequency_zero_in_the_middle),
        TEST_CASE(huge_grid_is_barely_read),
        TEST_CASE(curve_leaves_out_what_has_no_logarithm),
        TEST_CASE(course_has_its_band_and_the_marks_within_its_times),
        TEST_CASE(longest_course_is_small_and_keeps_its_spike),
    };
    return RUN_TESTS(cases);
}
