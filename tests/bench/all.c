/* `sluice-bench all`, against the documents of the workloads that it ran. */
#include "checks.h"
#include "results.h"

#include <string.h>

static bool is_near(double value, double expected) {
    return fabs(value - expected) <= 1e-5 * expected;
}

static void a_headline_is_its_workloads_row(void) {
    json_t *said = SUCCEED_AS_JSON(
        "sluice-bench all --workloads fft,latency,tasks --repeat 1 --threads 1 --json");
    const json_t *fft = row_of(said, 0), *latency = row_of(said, 1), *tasks = row_of(said, 2);
    CU_ASSERT(has_fields(fft, "{'label': 'fft', 'unit': 'Gcell/s'}"));
    const json_t *measured = row_of(json_object_get(fft, "document"), 0);
    CU_ASSERT(has_fields(json_object_get(measured, "settings"), "{'threads': 1}"));
    CU_ASSERT(is_near(get_figure(fft, "figure"), get_figure(measured, "gcells_per_second")));
    CU_ASSERT(is_near(get_figure(fft, "limit_share"),
                      get_figure(measured, "floor_seconds") / get_figure(measured, "seconds")));
    ASSERT_HAS(get_text(latency, "command"), "--mode=partition");
    CU_ASSERT(get_figure(tasks, "figure") > 0);
    CU_ASSERT_PTR_NULL(row_of(said, 3));
}

static void a_sweep_is_refused(void) {
    ASSERT_REFUSED(2, "sluice-bench all --streams 1,2", "no sweep");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(a_headline_is_its_workloads_row),
        TEST_CASE(a_sweep_is_refused),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
