/* sluice-bench blas and chain, as a user runs them. */
#include "checks.h"
#include "results.h"

#include <string.h>

static bool is_tested(const char *devices) {
    return strcmp(tested_devices(), devices) == 0;
}

static void assert_every_row_is_verified(const json_t *run, size_t problems, size_t rows) {
    CU_ASSERT_EQUAL(count_of(run, "problems"), problems);
    for (size_t p = 0; p < count_of(run, "problems"); p++) {
        const json_t *problem = item_of(run, "problems", p);
        CU_ASSERT_EQUAL(count_of(problem, "rows"), rows);
        for (size_t i = 0; i < rows; i++)
            CU_ASSERT(get_figure(item_of(problem, "rows", i), "error") < 1e-4);
    }
}

static void every_routine_runs_with_every_option(void) {
    if (is_tested("cuda:0")) /* a context for each of the rows would take minutes */
        return;
    enter_empty_folder();
    SUCCEED(
        "sluice-bench blas --type s,z --size 45x27 --layout row,column --side left,right --uplo "
        "upper,lower --trans n,t,c --diag unit,non-unit --tile 32 --no-sweep --repeat 1 --no-peers "
        "--no-ceiling --json 2>/dev/null >run.json");
    json_t *run = json_load_file("run.json", 0, NULL);
    assert_every_row_is_verified(run, 2 * 55 + 2 * 86, 1);
    json_decref(run);
}

static void rows_are_compared_with_the_same_routine(void) {
    enter_empty_folder();
    const json_t *run = SUCCEED_AS_JSON("sluice-bench blas --routine syrk,potrf --size 400 "
                                        "--device-memory auto,256M --repeat 2 --json");
    assert_every_row_is_verified(run, 2, 2);
    const json_t *problem = item_of(run, "problems", 0), *row = item_of(problem, "rows", 0);
    CU_ASSERT(has_fields(problem, "{'routine': 'syrk', 'type': 'd', 'n': 400, 'uplo': 'lower'}"));
    CU_ASSERT_EQUAL(count_of(row, "calls"), 2);
    CU_ASSERT(is_tested("cpu") || integer_field(row, "bytes_to_device") >= INT64_C(8) * 400 * 400);
    if (is_tested("sim")) {
        CU_ASSERT(isnan(get_figure(row, "tflops")));
        return;
    }
    double rate = get_figure(row, "tflops");
    CU_ASSERT_DOUBLE_EQUAL(rate * get_figure(row, "seconds") / (1e-12 * 400 * 400 * 400), 1, 0.01);
    double ceiling = get_figure(item_of(problem, "references", 0), "tflops");
    CU_ASSERT_DOUBLE_EQUAL(get_figure(row, "ceiling_share") * ceiling / rate, 1, 1e-5);
}

static void every_ceiling_and_peer_is_verified(void) {
    if (is_tested("sim"))
        return;
    enter_empty_folder();
    const json_t *run = SUCCEED_AS_JSON(
        "sluice-bench blas --type c --size 150x70 --repeat 1 --peer-block 64 --json");
    assert_every_row_is_verified(run, 14, 1);
    for (size_t p = 0; p < count_of(run, "problems"); p++)
        CU_ASSERT(get_figure(item_of(item_of(run, "problems", p), "references", 0), "error") <
                  1e-4);
}

static void a_failing_row_does_not_lose_the_others(void) {
    if (is_tested("cpu"))
        return;
    enter_empty_folder();
    const outcome *result = shell("sluice-bench blas --routine gemm,trsm --size 300 --no-sweep "
                                  "--device-memory 16 --no-peers --no-ceiling --json");
    CU_ASSERT_EQUAL(result->status, 1);
    ASSERT_HAS(result->err, "2 of the measurements failed");
    const json_t *second = item_of(parse_object(result->out), "problems", 1);
    CU_ASSERT(get_flag(item_of(second, "rows", 0), "failed"));
}

static void a_chain_moves_the_least_that_it_can(void) {
    enter_empty_folder();
    const json_t *run = SUCCEED_AS_JSON("sluice-bench chain --size 96 --tile 40 --repeat 1 --json");
    assert_every_row_is_verified(run, 1, 2);
    const json_t *row = item_of(item_of(run, "problems", 0), "rows", 1);
    int64_t matrix_bytes = is_tested("cpu") ? 0 : 8 * 96 * 96;
    CU_ASSERT_EQUAL(integer_field(row, "bytes_to_device"), 2 * matrix_bytes);
    CU_ASSERT_EQUAL(integer_field(row, "bytes_from_device"), matrix_bytes);
    CU_ASSERT_EQUAL(integer_field(json_object_get(row, "blocking"), "bytes_to_device"),
                    20 * matrix_bytes);
    CU_ASSERT(is_tested("cpu") || has_fields(row, "{'upload_ratio': 1.0, 'download_ratio': 1.0}"));
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(every_routine_runs_with_every_option),
        TEST_CASE(rows_are_compared_with_the_same_routine),
        TEST_CASE(every_ceiling_and_peer_is_verified),
        TEST_CASE(a_failing_row_does_not_lose_the_others),
        TEST_CASE(a_chain_moves_the_least_that_it_can),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
