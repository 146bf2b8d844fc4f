/* `sluice-bench latency`, which fails by itself unless every frame and product is right. */
#include "checks.h"
#include "results.h"

#include <signal.h>
#include <string.h>

#define SMALL "sluice-bench latency --frames 30 --size 192 --repeat 1 "

static void assert_frames_are_accounted_for(const json_t *row, int64_t lanes) {
    CU_ASSERT_EQUAL(integer_field(row, "lanes"), lanes);
    CU_ASSERT_EQUAL(integer_field(row, "frames"), 30 * lanes);
    CU_ASSERT_EQUAL(count_of(row, "each_lane"), (size_t)lanes);
    CU_ASSERT(has_fields(item_of(row, "each_lane", 0), "{'frames': 30}"));
    CU_ASSERT(integer_field(row, "missed") >= integer_field(row, "dropped"));
    CU_ASSERT_EQUAL(count_of(row, "quantiles") > 0, strcmp(tested_devices(), "sim") != 0);
}

static void each_combination_has_a_row(void) {
    static const char *const modes[] = {"plain", "priority", "partition", "persistent"};
    enter_empty_folder();
    json_t *said = SUCCEED_AS_JSON(SMALL "--lanes 1,3 --json --plot p.svg");
    const json_t *idle = item_of(said, "problems", 0), *busy = item_of(said, "problems", 1);
    CU_ASSERT_EQUAL(count_of(idle, "rows"), 8);
    CU_ASSERT_EQUAL_FATAL(count_of(busy, "rows"), 9);
    const json_t *alone = item_of(busy, "rows", 0);
    CU_ASSERT(has_fields(alone, "{'lanes': 0, 'products': 1}"));
    for (size_t i = 0; i < 8; i++) {
        const json_t *beside = item_of(busy, "rows", i + 1);
        assert_frames_are_accounted_for(item_of(idle, "rows", i), i < 4 ? 1 : 3);
        assert_frames_are_accounted_for(beside, i < 4 ? 1 : 3);
        CU_ASSERT_STRING_EQUAL(get_text(beside, "mode"), modes[i % 4]);
        CU_ASSERT(integer_field(beside, "products") > 0);
        if (get_flag(beside, "is_timing"))
            CU_ASSERT_DOUBLE_EQUAL(real_field(beside, "kept_share") * real_field(alone, "tflops"),
                                   real_field(beside, "tflops"),
                                   1e-5 * real_field(beside, "tflops"));
    }
    const char *image = SUCCEED("cat p.svg");
    ASSERT_HAS(image, "3 persistent: ", get_flag(alone, "is_timing") ? "p99.9" : "not a timing");
    CU_ASSERT_PTR_NULL(strstr(image, "nan"));
}

static void one_row_can_be_chosen(void) {
    const char *table =
        SUCCEED(SMALL "--lanes 2 --mode priority --bulk on --stagger --depth 2 --math native "
                      "--multiprocessors 16");
    ASSERT_HAS(table, "staggered", "192 x 192 x 192", "no lane: ", "2 priority: ", "math=native");
    CU_ASSERT_PTR_NULL(strstr(table, "no other work"));
    CU_ASSERT_PTR_NULL(strstr(table, "2 partition"));
}

static void short_products_alone_are_timed_for_half_a_second(void) {
    json_t *said =
        SUCCEED_AS_JSON("sluice-bench latency --frames 1 --size 16 --lanes 1 --mode plain "
                        "--bulk on --json");
    const json_t *alone = row_of(said, 0);
    double teraflop = 2e-12 * 16 * 16 * 16 * (double)integer_field(alone, "products");
    CU_ASSERT(integer_field(alone, "products") >= 3);
    if (get_flag(alone, "is_timing")) /* on a machine of any speed */
        CU_ASSERT(teraflop / real_field(alone, "tflops") > 0.499);
}

static void frames_can_be_on_a_card_if_there_is_one(void) {
    const char *command = SMALL "--memory card --lanes 1 --mode partition,persistent --bulk off";
    enter_empty_folder();
    if (strcmp(tested_devices(), "cpu") == 0) {
        const outcome *refused = shell("%s", command);
        CU_ASSERT_EQUAL(refused->status, 2);
        ASSERT_HAS(refused->err, "give --memory host");
        return;
    }
    const json_t *row = row_of(SUCCEED_AS_JSON("%s --json", command), 1);
    CU_ASSERT(has_fields(row, "{'memory': 'card', 'mode': 'persistent'}"));
    assert_frames_are_accounted_for(row, 1);
}

static void the_plot_explains_rows_with_no_frames(void) {
    const char *command = SMALL "--lanes 1 --mode plain --bulk on --host-memory 8M --plot p.svg";
    enter_empty_folder();
    SUCCEED("%s", command);
    ASSERT_HAS(SUCCEED("cat p.svg"), ">refused<",
               strcmp(tested_devices(), "sim") ? " TFLOP/s" : ">not a timing<");
    CU_ASSERT_EQUAL(shell("%s --no-sweep", command)->status, 1);
    ASSERT_HAS(SUCCEED("cat p.svg"), ">failed<");
}

static void sigint_spares_an_earlier_plot(void) {
    enter_empty_folder();
    SUCCEED(SMALL "--lanes 1 --mode plain --bulk off --plot p.svg && cp p.svg kept.svg");
    pid_t process = shell_start(
        "exec sluice-bench latency --bulk off --frames 99999 --json --plot p.svg", false);
    CU_ASSERT_FATAL(shell_await("Microseconds"));
    kill(process, SIGINT);
    CU_ASSERT_EQUAL(shell_finish()->status, -SIGINT);
    SUCCEED("cmp p.svg kept.svg");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(each_combination_has_a_row),
        TEST_CASE(one_row_can_be_chosen),
        TEST_CASE(short_products_alone_are_timed_for_half_a_second),
        TEST_CASE(frames_can_be_on_a_card_if_there_is_one),
        TEST_CASE(the_plot_explains_rows_with_no_frames),
        TEST_CASE(sigint_spares_an_earlier_plot),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
