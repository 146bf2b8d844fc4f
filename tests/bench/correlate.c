/* `sluice-bench correlate`, which fails by itself on a wrong result. */
#include "checks.h"
#include "results.h"

#include <string.h>

#define SMALL "sluice-bench correlate --voxels 700 --frames 160 --no-peers --repeat 1 --json"

static void each_result_is_a_verified_row(void) {
    static const char *const results[] = {"threshold",  "top-k",    "density", "degree",
                                          "centrality", "spearman", "cleaned"};
    static const char *const kinds[] = {"noise", "phantom"};
    for (int kind = 0; kind < 2; kind++) {
        const json_t *run =
            SUCCEED_AS_JSON(SMALL " --no-ceiling --edges 7000 --data %s --results "
                                  "threshold,top-k,density,degree,centrality,spearman,cleaned",
                            kinds[kind]);
        const json_t *problem = item_of(run, "problems", 0);
        ASSERT_HAS(get_text(problem, "title"), "700 x 160", kinds[kind], "k = 10");
        CU_ASSERT_EQUAL_FATAL(count_of(problem, "rows"), 7);
        for (size_t i = 0; i < 7; i++) {
            const json_t *row = item_of(problem, "rows", i);
            CU_ASSERT_STRING_EQUAL(get_text(row, "result"), results[i]);
            CU_ASSERT(get_figure(row, "error") > 0 && get_figure(row, "error") <= 1e-5);
            CU_ASSERT(i == 4 || fabs(get_figure(row, "edges") - 7000) < 1400);
            CU_ASSERT_EQUAL(get_figure(row, "threshold_ratio") > 0,
                            strcmp(tested_devices(), "sim") != 0);
        }
    }
}

static void settings_are_swept_beside_the_floor(void) {
    enter_empty_folder();
    const json_t *run =
        SUCCEED_AS_JSON(SMALL " --results threshold,density --tile 128 --plot bars.svg");
    const json_t *problem = item_of(run, "problems", 0), *last = item_of(problem, "rows", 3);
    CU_ASSERT(has_fields(last, "{'result': 'density', 'edges': 1223}"));
    CU_ASSERT_EQUAL(get_figure(last, "floor_seconds") > 0, strcmp(tested_devices(), "sim") != 0);
    CU_ASSERT_EQUAL(get_figure(last, "bytes_to_device") > 0, strcmp(tested_devices(), "cpu") != 0);
    ASSERT_HAS(SUCCEED("cat bars.svg"), "density: ", "tile=128");
}

static void the_command_is_timed_from_each_format_and_its_files_are_removed(void) {
    enter_empty_folder();
    const json_t *run = SUCCEED_AS_JSON(SMALL " --file hdf5,nii,nii.gz --no-sweep --tile 256");
    bool is_timing = strcmp(tested_devices(), "sim") != 0;
    for (size_t i = 0; i < 3; i++) {
        const json_t *row = item_of(item_of(run, "problems", 0), "rows", i);
        CU_ASSERT(get_figure(row, "edges") > 1000 && get_figure(row, "error") <= 1e-5);
        CU_ASSERT(get_figure(row, "output_bytes") > 8 * get_figure(row, "edges"));
        CU_ASSERT(json_object_size(json_object_get(json_object_get(row, "summary"), "phases")) > 1);
        CU_ASSERT_EQUAL(get_figure(row, "floor_seconds") > get_figure(row, "start_up_seconds"),
                        is_timing);
        CU_ASSERT_EQUAL(get_figure(row, "inflating_seconds") > 0, is_timing && i == 2);
    }
    CU_ASSERT_STRING_EQUAL(SUCCEED("ls -A"), "");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(each_result_is_a_verified_row),
        TEST_CASE(settings_are_swept_beside_the_floor),
        TEST_CASE(the_command_is_timed_from_each_format_and_its_files_are_removed),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
