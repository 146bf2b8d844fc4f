/* `sluice-bench pdgemm` and `scaling`, which fail by themselves if a result is wrong. */
#include "checks.h"
#include "results.h"

#include <string.h>

#define ON(ranks) LAUNCH " " #ranks " sluice-bench "

static bool is_timing(void) {
    return strcmp(tested_devices(), "sim") != 0;
}

static const json_t *reference_of(const json_t *said, size_t index) {
    return item_of(item_of(said, "problems", 0), "references", index);
}

static void pdgemm_needs_no_launcher(void) {
    const json_t *said = SUCCEED_AS_JSON(
        "sluice-bench pdgemm --size 90x70x50:nt --peers openblas --repeat 2 --json");
    const json_t *row = row_of(said, 0);
    CU_ASSERT(has_fields(row, "{'bytes_sent': 0}"));
    CU_ASSERT_EQUAL(count_of(row, "calls"), 2);
    CU_ASSERT(has_fields(reference_of(said, 1), "{'label': 'ScaLAPACK over OpenBLAS', 'k': 50}"));
    if (is_timing())
        CU_ASSERT_DOUBLE_EQUAL(get_figure(row, "ceiling_share") * get_figure(row, "seconds"),
                               get_figure(reference_of(said, 0), "seconds"), 1e-5);
}

static void peers_say_what_they_did(void) {
    const json_t *said = SUCCEED_AS_JSON(
        ON(4) "pdgemm --size 64x32x256 --block 8 --beta -0.5 --repeat 1 --json --peers nvblas "
              "--peer-k 128 --peer-depth 64 --nvblas " MOCK_NVBLAS);
    CU_ASSERT(has_fields(item_of(said, "problems", 0), "{'grid': [2, 2], 'block': 8}"));
    const json_t *peer = reference_of(said, 1);
    CU_ASSERT(has_fields(peer, "{'k': 128, 'depth': 64}"));
    CU_ASSERT(integer_field(peer, "updates") > 0);
    CU_ASSERT_EQUAL(integer_field(peer, "updates_on_cards"), integer_field(peer, "updates"));
    ASSERT_HAS(get_text(peer, "note"), "k = 128", "PILAENV");
    CU_ASSERT(integer_field(row_of(said, 0), "bytes_sent") >= INT64_C(8) * (64 + 32) * 256);
}

static void ranks_may_have_nothing_and_nvblas_may_be_absent(void) {
    const char *table = SUCCEED(ON(3) "pdgemm --size 20x30x40 --block 16 --grid 3,1 --type f32 "
                                      "--beta 0 --repeat 1 --peers openblas,nvblas --nvblas no.so");
    ASSERT_HAS(table, "3 x 1 ranks", "sluice_sgemm", "not run: no.so", "math=native");
    CU_ASSERT_PTR_NULL(strstr(strstr(table, "sluice_sgemm") + 1, "sluice_sgemm"));
}

static void check_rows(const json_t *problem) {
    static const char *const labels[] = {"alone, 1",  "strong, 1", "strong, 2",
                                         "strong, 3", "weak, 2",   "weak, 3"};
    CU_ASSERT_EQUAL_FATAL(count_of(problem, "rows"), 6);
    for (size_t i = 0; i < 6; i++) {
        const json_t *row = item_of(problem, "rows", i);
        double ranks = get_figure(row, "ranks");
        CU_ASSERT_STRING_EQUAL(get_text(row, "label"), labels[i]);
        if (ranks > 1)
            CU_ASSERT_DOUBLE_EQUAL(get_figure(row, "sent_ratio"), 1, 0.03);
        if (!is_timing())
            CU_ASSERT_DOUBLE_EQUAL(get_figure(row, "link_ratio"), 1, 0.1);
        if (is_timing() && i > 0)
            CU_ASSERT_DOUBLE_EQUAL(
                get_figure(row, "efficiency") * ranks /
                    (get_figure(row, "rate") / get_figure(item_of(problem, "rows", 1), "rate")),
                1, 1e-5);
    }
}

static void scaling_moves_the_bytes_that_its_formulas_say(void) {
    const json_t *said = SUCCEED_AS_JSON(ON(3) "scaling --gemm-size 384 --voxels 600 --frames 128 "
                                               "--poisson-size 32 --repeat 1 --json");
    CU_ASSERT_EQUAL_FATAL(count_of(said, "problems"), 3);
    for (size_t i = 0; i < 3; i++)
        check_rows(item_of(said, "problems", i));
    CU_ASSERT_EQUAL(count_of(json_object_get(said, "projection"), "rows"), is_timing() ? 9 : 0);
}

static void a_projection_says_so_and_what_it_assumes(void) {
    const char *table = SUCCEED("sluice-bench scaling --kinds poisson --poisson-size 8 --repeat 1 "
                                "--project 27 --network 12.5 --latency 3");
    CU_ASSERT_EQUAL(strstr(table, "PROJECTION") != NULL, is_timing());
    if (is_timing())
        ASSERT_HAS(table, "12.5 GB/s", "3 us", "24 x 24 x 24", "were not checked");
}

static void other_workloads_run_once(void) {
    const json_t *said = SUCCEED_AS_JSON(ON(2) "tasks --graph chain --count 5 --repeat 1 --json");
    CU_ASSERT_EQUAL(count_of(said, "problems"), 1);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(pdgemm_needs_no_launcher),
        TEST_CASE(peers_say_what_they_did),
        TEST_CASE(ranks_may_have_nothing_and_nvblas_may_be_absent),
        TEST_CASE(scaling_moves_the_bytes_that_its_formulas_say),
        TEST_CASE(a_projection_says_so_and_what_it_assumes),
        TEST_CASE(other_workloads_run_once),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
