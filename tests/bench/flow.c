/* `sluice-bench flow`, which fails by itself on a wrong result. */
#include "checks.h"
#include "results.h"

#include <string.h>

#define FLOW "sluice-bench flow --repeat 1 --no-peers --no-sweep --json "

static void vortex_has_its_figures(void) {
    const json_t *row = row_of(SUCCEED_AS_JSON(FLOW "--size 20 --steps 5"), 0);
    CU_ASSERT_EQUAL(integer_field(row, "state_bytes"), 56L * 8000);
    CU_ASSERT_DOUBLE_EQUAL(get_figure(row, "time_step"), M_PI / 100, 1e-6);
    CU_ASSERT(get_figure(row, "energy") > 0.124 && get_figure(row, "energy") < 0.125);
    CU_ASSERT(get_figure(row, "divergence") < 1e-13);
    if (!get_flag(row, "is_timing")) {
        CU_ASSERT(isnan(get_figure(row, "step_ms")));
        return;
    }
    double step_ms = get_figure(row, "step_ms");
    CU_ASSERT_DOUBLE_EQUAL(5e-3 * step_ms / get_figure(row, "seconds"), 1, 1e-5);
    CU_ASSERT_DOUBLE_EQUAL(1e6 * step_ms * get_figure(row, "gcell_steps_per_second"), 8000, 0.1);
    CU_ASSERT(get_figure(row, "step_floor_ms") > 0);
}

static void share_of_the_state_makes_it_stream(void) {
    const json_t *row = row_of(
        SUCCEED_AS_JSON(FLOW "--devices sim --size 64 --steps 1 --share 0.5 --no-ceiling"), 0);
    CU_ASSERT(get_flag(row, "streamed") && get_figure(row, "step_bytes_to_device") > 0);
    CU_ASSERT(integer_field(row, "peak_device_bytes") <= 28L * 64 * 64 * 64);
}

static void cells_have_their_simulated_time(void) {
    const json_t *said = SUCCEED_AS_JSON(FLOW "--cells 2 --steps 3 --no-ceiling"),
                 *row = row_of(said, 0);
    CU_ASSERT(has_fields(item_of(said, "problems", 0), "{'red_cells': 2, 'grid_cells': 32768}"));
    CU_ASSERT(get_figure(row, "area_error") > 0 && get_figure(row, "volume_error") < 0.01);
    if (get_flag(row, "is_timing"))
        CU_ASSERT_DOUBLE_EQUAL(get_figure(row, "simulated_ms_per_hour") *
                                   get_figure(row, "step_ms") / get_figure(row, "time_step"),
                               3.6e6, 10);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(vortex_has_its_figures),
        TEST_CASE(cells_have_their_simulated_time),
        TEST_CASE(share_of_the_state_makes_it_stream),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
