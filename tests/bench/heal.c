/* `sluice-bench heal`, which fails by itself on a wrong result. */
#include "checks.h"
#include "results.h"

#include <string.h>

#define HEAL "sluice-bench heal --repeat 1 --no-peers --json "
#define SMALL HEAL "--size 12x40x16 --ticks 6 --no-ceiling "

static void row_has_its_figures(void) {
    const json_t *row = row_of(SUCCEED_AS_JSON(HEAL "--size 12,40,16 --ticks 6 --no-sweep"), 0);
    CU_ASSERT_EQUAL(integer_field(row, "world_bytes"), 64L * 12 * 40 * 16);
    CU_ASSERT(integer_field(row, "least_cells") > 0 && integer_field(row, "ticks_a_trip") > 0);
    if (strcmp(tested_devices(), "sim") == 0) {
        CU_ASSERT(isnan(get_figure(row, "tick_ms")));
        return;
    }
    double tick_ms = get_figure(row, "tick_ms");
    CU_ASSERT_DOUBLE_EQUAL(6e-3 * tick_ms / get_figure(row, "seconds"), 1, 1e-5);
    CU_ASSERT_DOUBLE_EQUAL(1e6 * tick_ms * get_figure(row, "gpatches_per_second"), 7680, 0.1);
    CU_ASSERT(get_figure(row, "tick_floor_ms") > 0);
    CU_ASSERT_STRING_EQUAL(get_text(row, "floor_of"),
                           strcmp(tested_devices(), "cpu") == 0 ? "host" : "card");
}

static void checksum_follows_the_parameters_alone(void) {
    const json_t *said = SUCCEED_AS_JSON(SMALL "--tile 8,16");
    char usual[32];
    snprintf(usual, sizeof usual, "%s", get_text(row_of(said, 0), "checksum"));
    CU_ASSERT_EQUAL(strlen(usual), 16);
    CU_ASSERT_STRING_EQUAL(get_text(row_of(said, 2), "checksum"), usual);
    said = SUCCEED_AS_JSON(SMALL "--devices cpu --no-sweep");
    CU_ASSERT_STRING_EQUAL(get_text(row_of(said, 0), "checksum"), usual);
    said = SUCCEED_AS_JSON(SMALL "--no-sweep --set tnf.half_life=0.1");
    CU_ASSERT_STRING_NOT_EQUAL(get_text(row_of(said, 0), "checksum"), usual);
}

static void share_of_the_world_makes_it_stream(void) {
    const json_t *row = row_of(SUCCEED_AS_JSON(HEAL "--devices sim --size 8x1024x32 --ticks 2 "
                                                    "--share 0.5 --no-sweep --no-ceiling"),
                               0);
    CU_ASSERT(has_fields(json_object_get(row, "settings"), "{'device_memory': 8388608}"));
    CU_ASSERT(get_flag(row, "streamed") && get_figure(row, "tick_bytes_to_device") > 0);
    CU_ASSERT(integer_field(row, "peak_device_bytes") <= 8388608);
}

static void ensemble_counts_the_ticks_of_all_members(void) {
    const json_t *said = SUCCEED_AS_JSON(SMALL "--members 3 --streams 0");
    CU_ASSERT(has_fields(item_of(said, "problems", 0), "{'worlds': 3, 'ticks': 6}"));
    const json_t *row = row_of(said, 1);
    CU_ASSERT(integer_field(row, "least_cells") > 0);
    if (get_flag(row, "is_timing"))
        CU_ASSERT_DOUBLE_EQUAL(18e-3 * get_figure(row, "tick_ms") / get_figure(row, "seconds"), 1,
                               1e-5);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(row_has_its_figures),
        TEST_CASE(checksum_follows_the_parameters_alone),
        TEST_CASE(share_of_the_world_makes_it_stream),
        TEST_CASE(ensemble_counts_the_ticks_of_all_members),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
