/* bench/preload.py, with the drop-in and a mock of NVBLAS. */
#include "checks.h"
#include "results.h"

#define PYTHON "/usr/bin/python3"
#define PRELOAD PYTHON " " SCRIPT " --json --size 64 --nvblas " MOCK_NVBLAS " "

static void each_part_is_measured(void) {
    enter_empty_folder();
    const json_t *run = SUCCEED_AS_JSON(
        PRELOAD DROP_IN " --tiles 16,32 --pinning on --ladder 8,20 --rung-seconds 0");
    const json_t *preloaded = json_object_get(run, "sluice"),
                 *peer = json_object_get(run, "nvblas");
    ASSERT_HAS(get_text(preloaded, "note"), "runtime", tested_devices());
    CU_ASSERT_EQUAL(count_of(peer, "trials"), 1); /* the other did not run on a card */
    CU_ASSERT_STRING_EQUAL(get_text(peer, "label"), "NVBLAS, tile 32, auto-pinning on");
    CU_ASSERT_DOUBLE_EQUAL(get_figure(preloaded, "nvblas_ratio"),
                           get_figure(peer, "seconds") / get_figure(preloaded, "seconds"), 1e-9);
    CU_ASSERT_EQUAL(count_of(json_object_get(run, "host"), "calls"), 1);
    const json_t *ladder = json_object_get(run, "ladder");
    CU_ASSERT(has_fields(ladder, "{'cuda_started': false}"));
    CU_ASSERT_EQUAL(get_figure(item_of(ladder, "rungs", 1), "n"), 20);
}

static void a_library_that_is_not_reached_fails_only_its_part(void) {
    enter_empty_folder();
    const outcome *result = shell(PRELOAD MOCK_NVBLAS " --parts sluice,host 2>&1 >run.json");
    CU_ASSERT_EQUAL(result->status, 1);
    ASSERT_HAS(result->out, "sluice failed", "host BLAS");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(each_part_is_measured),
        TEST_CASE(a_library_that_is_not_reached_fails_only_its_part),
    };
    shell_set_up(argc, argv);
    if (shell(PYTHON " -c 'import numpy'")->status != 0)
        skip_tests("the system's Python has no NumPy");
    return RUN_TESTS(cases);
}
