/* From lists to rows, from calls to a row's time, and from rows to the winner. */
#include "benchmark.h"
#include "harness.h"
#include "results.h"
#include "timing.h"

#include <string.h>

static sweep_options two_lists(void) {
    return (sweep_options){
        .device_sets = {"auto", "cpu"},
        .device_set_count = 2,
        .lists = {
            [SWEEP_STREAMS] = {{0, SLUICE_AUTO, 0}, 3}, [SWEEP_DEVICE_MEMORY] = {{1536 << 20}, 1}}};
}

static void assert_labels(const sweep_options *options, const char *expected) {
    static sweep points;
    char labels[1024] = "";
    ASSERT_OK(sweep_expand(options, &points));
    sweep_add_native(options, true, &points);
    size_t used = 0;
    for (int i = 0; i < points.count; i++)
        used += snprintf(labels + used, sizeof labels - used, "%.64s;",
                         sweep_label(&points.points[i]).text);
    CU_ASSERT_STRING_EQUAL(labels, expected);
}

static void lists_vary_one_setting_at_a_time(void) {
    sweep_options options = two_lists();
    assert_labels(&options, "auto;cpu;streams=0;device-memory=1536M;");
}

static void cross_gives_every_combination(void) {
    sweep_options options = two_lists();
    options.cross = true;
    assert_labels(&options, "auto;streams=0 device-memory=1536M;device-memory=1536M;"
                            "cpu;cpu streams=0 device-memory=1536M;cpu device-memory=1536M;");
}

static void no_sweep_gives_a_row_a_device_set(void) {
    sweep_options options = two_lists();
    options.no_sweep = true;
    options.lists[SWEEP_STREAMS].count = 0;
    assert_labels(&options, "device-memory=1536M;cpu device-memory=1536M;");
}

static void each_row_comes_in_each_math(void) {
    sweep_options options = {.device_sets = {"auto"}, .device_set_count = 1};
    assert_labels(&options, "auto;math=native;");
    options.maths = 1U << SLUICE_MATH_AUTO;
    assert_labels(&options, "auto;");
    options.maths |= 1U << SLUICE_MATH_INT8;
    options.lists[SWEEP_TILE] = (sweep_list){{64}, 1};
    assert_labels(&options, "auto;math=int8;tile=64;tile=64 math=int8;");
    options.no_sweep = true;
    assert_labels(&options, "tile=64;tile=64 math=int8;");
}

static sluice_status take_next_time(void *self, double *seconds) {
    *seconds = *(*(const double **)self)++;
    return SLUICE_OK;
}

static void a_row_has_the_median_of_enough_calls(void) {
    static const double times[] = {0.3, 0.01, 0.1, 0.2, 9};
    json_t *row = json_object();
    ASSERT_OK(time_calls(take_next_time, &(const double *){times}, 0, row));
    CU_ASSERT_EQUAL(count_of(row, "calls"), 4);
    CU_ASSERT_DOUBLE_EQUAL(get_figure(row, "seconds"), 0.15, 1e-12);
    ASSERT_OK(time_calls(take_next_time, &(const double *){times}, 5, row));
    CU_ASSERT_EQUAL(get_figure(row, "seconds"), 0.2);
    json_decref(row);
}

static void the_winner_is_the_fastest_real_timing(void) {
    benchmark bench = {
        .table.stream = stdout,
        .problem = json_loads("{\"best\": [], \"rows\": ["
                              "{\"is_timing\": true, \"seconds\": 1},"
                              "{\"is_timing\": true, \"seconds\": 5, \"automatic\": true},"
                              "{\"is_timing\": true, \"refused\": true},"
                              "{\"is_timing\": true, \"seconds\": 4, \"shell\": \"export X=1\"},"
                              "{\"is_timing\": false, \"seconds\": 2}]}",
                              0, NULL)};
    benchmark_name_winner(&bench, 1);
    const json_t *best = item_of(bench.problem, "best", 0);
    CU_ASSERT_STRING_EQUAL(get_text(best, "shell"), "export X=1");
    CU_ASSERT_EQUAL(get_figure(best, "auto_share"), 0.8);
    json_decref(bench.problem);
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(lists_vary_one_setting_at_a_time),
        TEST_CASE(cross_gives_every_combination),
        TEST_CASE(no_sweep_gives_a_row_a_device_set),
        TEST_CASE(each_row_comes_in_each_math),
        TEST_CASE(a_row_has_the_median_of_enough_calls),
        TEST_CASE(the_winner_is_the_fastest_real_timing),
    };
    return RUN_TESTS(cases);
}
