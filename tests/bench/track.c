/* `sluice-bench track`, which fails by itself on a wrong result. */
#include "checks.h"
#include "results.h"

#include <string.h>

#define SMALL "sluice-bench track --shape 32,32,16 --seeds 600 --samples 10 --repeat 1 --json"
#define SCAN "\"$SLUICE_SAMPLE_DATA\"/fsl_gpu_test/btest/bedpost"

static void calls_and_commands_do_the_same_work(void) {
    bool is_timing = strcmp(tested_devices(), "sim") != 0;
    double steps[2], entries[2];
    enter_empty_folder();
    for (int i = 0; i < 2; i++) {
        const json_t *run = SUCCEED_AS_JSON(SMALL " --planted --parcels 20 %s", i ? "--file" : "");
        const json_t *fit = row_of(run, 0), *track = row_of(run, 1);
        CU_ASSERT(get_figure(fit, "degrees") > 0 && get_figure(fit, "degrees") < 10);
        CU_ASSERT(has_fields(track, "{'seeds': 600, 'streamlines': 6000, 'full_size': 'no'}"));
        CU_ASSERT(has_fields(row_of(run, 2), "{'stage': 'parcellate', 'parcels': 20}"));
        CU_ASSERT(get_figure(row_of(run, 2), "homogeneity") > 0);
        steps[i] = get_figure(track, "steps");
        entries[i] = get_figure(track, "entries");
        CU_ASSERT_DOUBLE_EQUAL(get_figure(track, "mean_voxels"), steps[i] / 2 / 6000, 1e-3);
        CU_ASSERT_EQUAL(get_figure(track, "kilometres_per_second") > 0, is_timing);
        CU_ASSERT_EQUAL(get_figure(track, "floor_seconds") > 0, is_timing);
    }
    CU_ASSERT(steps[0] == steps[1] && entries[0] == entries[1]);
    CU_ASSERT_STRING_EQUAL(SUCCEED("ls -A"), "");
}

static void one_stage_is_swept_alone(void) {
    const json_t *run = SUCCEED_AS_JSON(SMALL " --no-ceiling --stages track --tile 64");
    CU_ASSERT_EQUAL(count_of(item_of(run, "problems", 0), "rows"), 2);
    ASSERT_HAS(get_text(row_of(run, 1), "label"), "track: ", "tile=64");
    CU_ASSERT(get_figure(row_of(run, 0), "entries") == get_figure(row_of(run, 1), "entries"));
}

static void wrong_calls_are_refused(void) {
    enter_empty_folder();
    ASSERT_REFUSED(2, "sluice-bench track --shape 32,32", "'32,32'", "three");
    ASSERT_REFUSED(2, "sluice-bench track --step 2", "'2'", "voxel");
    ASSERT_REFUSED(2, "sluice-bench track --scan . --seeds 5", "--scan", "--seeds");
    ASSERT_REFUSED(2, "sluice-bench track --file --trace t.json", "--trace");
}

static void a_real_scan_is_tracked_beside_tckgen(void) {
    enter_empty_folder();
    const json_t *run = SUCCEED_AS_JSON("sluice-bench track --scan " SCAN " --stages track "
                                        "--samples 2 --repeat 1 --no-ceiling --json");
    const json_t *peer = item_of(item_of(run, "problems", 0), "references", 0);
    const json_t *row = row_of(run, 0);
    double share = get_figure(peer, "kilometres") / get_figure(row, "kilometres");
    CU_ASSERT(share > 0.25 && share < 4);
    double ratio = get_figure(peer, "seconds") / get_figure(row, "seconds") / share;
    CU_ASSERT_DOUBLE_EQUAL(get_figure(row, "tckgen_ratio"), ratio, 1e-4 * ratio);
    CU_ASSERT_STRING_EQUAL(SUCCEED("ls -A"), "");
}

/* With a second argument, it tests the peer. */
int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(calls_and_commands_do_the_same_work),
        TEST_CASE(one_stage_is_swept_alone),
        TEST_CASE(wrong_calls_are_refused),
    };
    static const test_case peer_cases[] = {TEST_CASE(a_real_scan_is_tracked_beside_tckgen)};
    shell_set_up(argc, argv);
    if (argc < 3)
        return RUN_TESTS(cases);
    if (shell("test -d " SCAN " && command -v tckgen && command -v python3")->status != 0)
        skip_tests("this needs SLUICE_SAMPLE_DATA, MRtrix3 and python3");
    return RUN_TESTS(peer_cases);
}
