/* `sluice-bench poisson` and `fft`, which fail by themselves on a wrong result. */
#include "checks.h"
#include "results.h"

#include <string.h>

#define QUICKLY " --no-peers --no-ceiling --repeat 1 --json"

static bool has_card(void) {
    return strcmp(tested_devices(), "cpu") != 0;
}

static const json_t *row_in(const json_t *run, size_t problem, size_t row) {
    return item_of(item_of(run, "problems", problem), "rows", row);
}

static void each_poisson_case_is_a_problem(void) {
    const json_t *run =
        SUCCEED_AS_JSON("sluice-bench poisson --size 20x12x17 --type f32,f64 --bc nn,pp:dn:nd "
                        "--method fft,multigrid --no-sweep" QUICKLY);
    CU_ASSERT_EQUAL(count_of(run, "problems"), 8);
    ASSERT_HAS(get_text(item_of(run, "problems", 6), "title"), "20 x 12 x 17", "f64", "pp,dn,nd");
    CU_ASSERT(has_fields(row_in(run, 6, 0), "{'method': 'fft', 'least_bytes': 65280}"));
    CU_ASSERT(get_figure(row_in(run, 6, 0), "error") < 1e-12);
    CU_ASSERT(get_figure(row_in(run, 7, 0), "cycles") > 1);
    CU_ASSERT_EQUAL(get_figure(row_in(run, 7, 0), "gcells_per_second") > 0,
                    strcmp(tested_devices(), "sim") != 0);
}

static void hard_media_are_solved_to_the_tolerance(void) {
    const json_t *run =
        SUCCEED_AS_JSON("sluice-bench poisson --size 20,48x40 --medium sphere,vessel --bc dd,nn "
                        "--tol 1e-6 --no-sweep" QUICKLY);
    CU_ASSERT_EQUAL(count_of(run, "problems"), 8);
    for (size_t i = 0; i < 8; i++) {
        const json_t *row = row_in(run, i, 0);
        CU_ASSERT(fabs(get_figure(row, "error") / get_figure(row, "reported_residual") - 1) < 0.01);
    }
}

static void a_tolerance_out_of_reach_fails_the_run(void) {
    const outcome *result = shell("sluice-bench poisson --size 8 --method multigrid --type f32 "
                                  "--tol 1e-20 --no-sweep" QUICKLY);
    CU_ASSERT_EQUAL(result->status, 1);
    ASSERT_HAS(result->out, "\"failed\": true");
}

static void each_transform_is_a_problem(void) {
    const json_t *run =
        SUCCEED_AS_JSON("sluice-bench fft --axes 1 --size 1030,9x14,6x10x7 --type f32,f64 "
                        "--transform fftn,ifftn,rfftn,irfftn --no-sweep" QUICKLY);
    CU_ASSERT_EQUAL(count_of(run, "problems"), 24);
    CU_ASSERT(has_fields(item_of(run, "problems", 0), "{'cells': 1030, 'type': 'f32'}"));
    CU_ASSERT(get_figure(row_in(run, 23, 0), "error") < 1e-14);
}

static void a_card_gets_the_stream_sweep_in_each_memory(void) {
    static const char *const workloads[] = {"poisson", "fft"};
    for (int i = 0; i < 2; i++) {
        const json_t *run =
            SUCCEED_AS_JSON("sluice-bench %s --size 16 --memory %s" QUICKLY, workloads[i],
                            has_card() ? "malloc,pinned,card" : "malloc");
        CU_ASSERT_EQUAL(count_of(item_of(run, "problems", 0), "rows"), has_card() ? 18 : 1);
        CU_ASSERT_EQUAL(get_figure(row_in(run, 0, 0), "bytes_to_device") >= 8 * 4096, has_card());
        CU_ASSERT(!has_card() || get_figure(row_in(run, 0, 12), "bytes_from_device") < 8 * 4096);
    }
}

static void a_host_without_python_gets_a_note(void) {
    const char *table = SUCCEED("program=$(command -v sluice-bench); PATH=/nowhere $program "
                                "poisson --size 8 --no-sweep --no-ceiling --repeat 1");
    ASSERT_HAS(table, "scipy", "python3: No such file", "residual");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(each_poisson_case_is_a_problem),
        TEST_CASE(hard_media_are_solved_to_the_tolerance),
        TEST_CASE(a_tolerance_out_of_reach_fails_the_run),
        TEST_CASE(each_transform_is_a_problem),
        TEST_CASE(a_card_gets_the_stream_sweep_in_each_memory),
        TEST_CASE(a_host_without_python_gets_a_note),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
