/* With operands many times the host budget, resident memory stays within it plus a constant. */
#include "checks.h"

#include <inttypes.h>
#include <string.h>

#define MIB ((int64_t)1 << 20)

/* The allowance is for the BLAS's packing buffers and the allocator. What the libraries take just
 * by starting is measured, with a small run under the same settings. */
static const int64_t host_budget = 16 * MIB, sim_budget = 4 * MIB, allowance = 24 * MIB;

static int64_t peak_of(const char *arguments) {
    bool simulated = strstr(tested_devices(), "sim");
    const outcome *result = shell("exec sluice %s --force --json --threads 2 --host-memory %" PRId64
                                  " --device-memory %" PRId64,
                                  arguments, host_budget, simulated ? sim_budget : 256 * MIB);
    json_t *said = parse_object(output_of_success(result, __FILE__, __LINE__));
    CU_ASSERT(integer_field(said, "peak_host_bytes") <= host_budget);
    return result->peak_resident_bytes;
}

/* It loads the same libraries. */
static const char *small_run_like(const char *arguments) {
    if (strstr(arguments, "solve"))
        return "solve small.h5 small.h5 -o c.h5 --tile 128";
    if (strstr(arguments, "fft") || strstr(arguments, "poisson"))
        return "poisson small.h5 --bc dd,dd -o c.h5";
    if (strstr(arguments, "heal") || strstr(arguments, "tissue"))
        return "heal --size 8,8,8 --ticks 1 -o c.h5";
    if (strstr(arguments, "--atlas"))
        return "correlate small.h5 --regions --seed-label 3 -o c.h5";
    if (strstr(arguments, "correlate"))
        return "correlate small.h5 --threshold 0.1 -o c.h5";
    return "gemm small.h5 small.h5 -o c.h5";
}

static void assert_within_budget(const char *arguments) {
    SUCCEED("sluice generate matrix --shape 256,256 -o small.h5 --force");
    int64_t limit = peak_of(small_run_like(arguments)) + host_budget + allowance;
    /* A sim's memory is the host's too. */
    for (const char *rest = tested_devices(); (rest = strstr(rest, "sim")); rest++)
        limit += sim_budget;
    int64_t peak = peak_of(arguments);
    printf("(%" PRId64 " of %" PRId64 " MiB) ", peak / MIB, limit / MIB);
    CU_ASSERT(peak <= limit);
}

static void inputs_of_sixteen_budgets(void) {
    enter_empty_folder();
    assert_within_budget("generate matrix --shape 128,131072 --seed 1 -o a.h5");
    SUCCEED("sluice generate matrix --shape 131072,128 --seed 2 -o b.h5");
    assert_within_budget("gemm a.h5 b.h5 -o c.h5");
    SUCCEED("rm a.h5 b.h5");
}

static void addend_and_result_of_sixteen_budgets(void) {
    enter_empty_folder();
    SUCCEED("sluice generate matrix --shape 4096,32 -o a.h5");
    SUCCEED("sluice generate matrix --shape 4096,4096 -o addend.h5");
    assert_within_budget("gemm a.h5 a.h5 --trans-b --c addend.h5 -o c.h5 --report r.html");
}

static void a_system_of_four_budgets(void) {
    enter_empty_folder();
    SUCCEED("sluice generate matrix --shape 2900,2900 -o a.h5");
    SUCCEED("sluice generate matrix --shape 2900,3 -o b.h5");
    assert_within_budget("solve a.h5 b.h5 -o x.h5");
}

static void grids_of_four_budgets(void) {
    enter_empty_folder();
    assert_within_budget("generate field --shape 512,128,128 -o f.h5");
    assert_within_budget("fft f.h5 --real -o x.h5 --report r.html");
    assert_within_budget("poisson f.h5 --bc dd,nn,pp -o x.h5 --report r.html");
    SUCCEED("rm f.h5 x.h5");
}

static void connectivity_of_four_budgets(void) {
    enter_empty_folder();
    SUCCEED("sluice generate bold --shape 20,20,20,2100 -o long.h5");
    SUCCEED("sluice generate bold --voxels 4100 --frames 40 -o wide.h5");
    assert_within_budget("correlate long.h5 --atlas long.h5:/atlas --seed-label 3 -o x.h5");
    assert_within_budget("correlate wide.h5:/bold --dense -o x.h5 --report r.html");
    assert_within_budget("correlate wide.h5:/bold --threshold -1 -o x.h5 --report r.html");
    SUCCEED("rm long.h5 x.h5");
}

static void tissue_of_four_budgets(void) {
    enter_empty_folder();
    assert_within_budget("generate tissue --size 32,512,64 -o t.h5");
    assert_within_budget("heal --world t.h5 --wound t.h5 --ticks 2 --checkpoint-every 1 "
                         "--snapshot-every 2 --snapshot-step 2 -o x.h5 --report r.html");
    SUCCEED("rm -r t.h5 x.*");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(inputs_of_sixteen_budgets),    TEST_CASE(addend_and_result_of_sixteen_budgets),
        TEST_CASE(a_system_of_four_budgets),     TEST_CASE(grids_of_four_budgets),
        TEST_CASE(connectivity_of_four_budgets), TEST_CASE(tissue_of_four_budgets),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
