/* `sluice-bench commands`, which fails by itself if a job does. */
#include "checks.h"
#include "results.h"

static void every_small_job_runs_and_leaves_nothing(void) {
    remember_folder();
    json_t *said = SUCCEED_AS_JSON("sluice-bench commands --sizes small --repeat 1 --json");
    CU_ASSERT(folder_is_unchanged());
    CU_ASSERT_EQUAL(count_of(said, "problems"), 6);
    const json_t *gemm = row_of(said, 2);
    CU_ASSERT(has_fields(gemm, "{'label': 'gemm', 'bytes_to_device': 0}"));
    CU_ASSERT(get_figure(gemm, "input_bytes") > 201 * 201 * 8);
    CU_ASSERT(get_figure(gemm, "output_bytes") > 201 * 201 * 8);
    CU_ASSERT(get_figure(gemm, "floor_seconds") > get_figure(gemm, "write_seconds"));
    CU_ASSERT(get_figure(gemm, "peak_resident_bytes") > 1e6);
}

static void the_jobs_own_messages_stay_out_of_the_table(void) {
    const outcome *result =
        shell("sluice-bench commands --pipelines grids --sizes small --repeat 1");
    CU_ASSERT_EQUAL(result->status, 0);
    ASSERT_HAS(result->out, "poisson with k");
    CU_ASSERT_PTR_NULL(strstr(result->err, "residual"));
}

static void a_missing_folder_is_named(void) {
    const outcome *result = shell("sluice-bench commands --directory nowhere");
    CU_ASSERT_EQUAL(result->status, 2);
    ASSERT_HAS(result->err, "nowhere");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(every_small_job_runs_and_leaves_nothing),
        TEST_CASE(the_jobs_own_messages_stay_out_of_the_table),
        TEST_CASE(a_missing_folder_is_named),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
