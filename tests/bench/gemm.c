/* `sluice-bench gemm`, as a user runs it. */
#include "checks.h"
#include "matrices.h"
#include "results.h"

#include <signal.h>
#include <string.h>

#define GEMM "sluice-bench gemm --repeat 1 "
#define QUICK_GEMM GEMM "--no-ceiling --no-peers "

static bool devices_are(const char *devices) {
    return strcmp(tested_devices(), devices) == 0;
}

/* Every row ran and was verified, and has a rate unless it was simulated. */
static void assert_rows(const json_t *problem, size_t count) {
    CU_ASSERT_EQUAL(count_of(problem, "rows"), count);
    for (size_t i = 0; i < count; i++) {
        const json_t *row = item_of(problem, "rows", i);
        CU_ASSERT(get_figure(row, "error") < 1e-13);
        CU_ASSERT(get_figure(json_object_get(row, "plan"), "panel_depth") > 0);
        CU_ASSERT_EQUAL(get_figure(row, "tflops") > 0, !devices_are("sim"));
    }
}

static void each_size_has_its_references_and_rows(void) {
    enter_empty_folder();
    json_t *said = SUCCEED_AS_JSON(GEMM "--size 70,90x50x33:nt,31x77x64:tn,45x20x81:tt --json "
                                        "--streams 0,2 --tile 16");
    CU_ASSERT_EQUAL(count_of(said, "problems"), 4);
    CU_ASSERT(has_fields(item_of(said, "problems", 1),
                         "{'m': 90, 'n': 50, 'k': 33, 'transposes': 'nt'}"));
    for (size_t i = 0; i < 4; i++) {
        const json_t *problem = item_of(said, "problems", i);
        assert_rows(problem, 4);
        const json_t *tiled = item_of(problem, "rows", 3);
        CU_ASSERT(has_fields(json_object_get(tiled, "plan"), "{'block_rows': 16}"));
        CU_ASSERT_EQUAL(integer_field(tiled, "bytes_to_device") > 0, !devices_are("cpu"));
        CU_ASSERT_EQUAL(get_figure(tiled, "ceiling_share") > 0, !devices_are("sim"));
        CU_ASSERT_EQUAL(get_figure(tiled, "malloc_peer_ratio") > 0, devices_are("cuda:0"));
        CU_ASSERT_EQUAL(count_of(problem, "best"), !devices_are("sim"));
    }
}

static void the_default_sweep_prints_a_table_and_a_plot(void) {
    enter_empty_folder();
    ASSERT_HAS(SUCCEED(QUICK_GEMM "--size 256 --plot p.svg"), "256 x 256 x 256", "TFLOP/s",
               "tile=64", "tile=128", devices_are("cpu") ? "plan" : "streams=0",
               devices_are("sim") ? "not a timing" : "export SLUICE_DEVICES=");
    ASSERT_HAS(SUCCEED("cat p.svg"), "<svg", "tile=128", "</svg>");
}

static void each_kind_of_data_has_a_row_in_each_math(void) {
    static const char *const kinds[] = {"uniform", "normal", "wide"};
    enter_empty_folder();
    json_t *said =
        SUCCEED_AS_JSON("SLUICE_MATH=auto " QUICK_GEMM "--size 96x80x512 --no-sweep --json "
                        "--math native,int8 --data uniform,normal,wide");
    CU_ASSERT_EQUAL(count_of(said, "problems"), 3);
    for (size_t i = 0; i < 3; i++) {
        const json_t *problem = item_of(said, "problems", i);
        CU_ASSERT_STRING_EQUAL(get_text(problem, "data"), kinds[i]);
        assert_rows(problem, 2);
        const json_t *native = item_of(problem, "rows", 0), *int8 = item_of(problem, "rows", 1);
        CU_ASSERT(has_fields(json_object_get(native, "settings"), "{'math': 'native'}"));
        CU_ASSERT_EQUAL(get_figure(native, "int8_share"), 0);
        CU_ASSERT_EQUAL(get_figure(int8, "int8_share"), strcmp(kinds[i], "wide") != 0);
        ASSERT_HAS(get_text(int8, "shell"), "SLUICE_MATH=int8");
    }
    ASSERT_HAS(SUCCEED("SLUICE_MATH=native " QUICK_GEMM "--size 64 --no-sweep"), "math=native");
}

static void each_row_has_a_verified_twin(void) {
    enter_empty_folder();
    json_t *said = SUCCEED_AS_JSON(QUICK_GEMM "--size 96 --no-sweep --json --verify");
    const json_t *problem = item_of(said, "problems", 0);
    assert_rows(problem, 2);
    const json_t *checked = item_of(problem, "rows", 1);
    CU_ASSERT_PTR_NULL(json_object_get(item_of(problem, "rows", 0), "blocks_checked"));
    CU_ASSERT(get_figure(checked, "blocks_checked") > 0);
    CU_ASSERT_EQUAL(get_figure(checked, "blocks_corrected"), 0);
    ASSERT_HAS(get_text(checked, "shell"), "SLUICE_VERIFY=1");
}

static void each_row_has_a_trace(void) {
    enter_empty_folder();
    SUCCEED(QUICK_GEMM "--size 64 --tile 32 --trace t.json");
    CU_ASSERT_STRING_EQUAL(SUCCEED("grep -l traceEvents *"), "t.2.json\nt.json\n");
}

static void operands_on_the_card_do_not_cross_the_link(void) {
    enter_empty_folder();
    const char *command = QUICK_GEMM "--size 100 --memory pinned,card --no-sweep --json";
    if (devices_are("cpu")) {
        ASSERT_HAS(shell("%s", command)->err, "need a card");
        return;
    }
    const json_t *problem = item_of(SUCCEED_AS_JSON("%s", command), "problems", 0);
    assert_rows(problem, 2);
    CU_ASSERT(integer_field(item_of(problem, "rows", 0), "bytes_to_device") >= 160000);
    CU_ASSERT(has_fields(item_of(problem, "rows", 1), "{'memory': 'card', 'bytes_to_device': 0}"));
}

static void a_refused_setting_does_not_end_the_sweep(void) {
    enter_empty_folder();
    json_t *said =
        SUCCEED_AS_JSON(QUICK_GEMM "--size 64 --devices sim --device-memory 1,8M --json");
    const json_t *problem = item_of(said, "problems", 0);
    CU_ASSERT(has_fields(item_of(problem, "rows", 1), "{'refused': true}"));
    CU_ASSERT(get_figure(item_of(problem, "rows", 2), "error") < 1e-13);
}

static void generated_files_have_a_floor_and_are_removed(void) {
    enter_empty_folder();
    remember_folder();
    json_t *said = SUCCEED_AS_JSON(GEMM "--size 120x70x90:tn --memory file --tile 32 --json");
    const json_t *problem = item_of(said, "problems", 0);
    assert_rows(problem, 2);
    const json_t *row = item_of(problem, "rows", 0);
    CU_ASSERT(get_figure(row, "bytes_read") >= 8 * (120 * 90 + 90 * 70 + 120 * 70));
    CU_ASSERT(get_figure(row, "peak_resident_bytes") > 0);
    CU_ASSERT_EQUAL(get_figure(row, "floor_ratio") > 0, !devices_are("sim"));
    CU_ASSERT(folder_is_unchanged());
}

static void the_users_files_are_read_and_left_alone(void) {
    enter_empty_folder();
    WRITE_MATRIX("a.h5", 40, 60, .path = "/a", .type = H5T_STD_I16BE, .chunk = 16);
    WRITE_MATRIX("a.h5", 50, 60, .path = "/b");
    WRITE_MATRIX("c.h5", 40, 50);
    remember_folder();
    for (int adds = 0; adds < 2; adds++) {
        json_t *said = SUCCEED_AS_JSON(QUICK_GEMM "a.h5:/a a.h5:/b --trans-b %s --no-sweep --json "
                                                  "--memory malloc,file",
                                       adds ? "--c c.h5" : "");
        CU_ASSERT(has_fields(item_of(said, "problems", 1), "{'m': 40, 'n': 50, 'k': 60}"));
        assert_rows(item_of(said, "problems", 0), 1);
        assert_rows(item_of(said, "problems", 1), 1);
    }
    CU_ASSERT(folder_is_unchanged());
}

static void the_users_files_are_read_as_sluice_gemm_reads_them(void) {
    enter_empty_folder();
    WRITE_MATRIX("a.h5", 60, 40);
    WRITE_MATRIX("b.h5", 50, 60);
    write_external_link("link.h5", "b.h5");
    ASSERT_REFUSED(2, GEMM "a.h5 link.h5 --order fortran", "--follow-external");
    json_t *said = SUCCEED_AS_JSON(GEMM "a.h5 link.h5 --order fortran --follow-external --no-peers "
                                        "--no-sweep --json --memory malloc,file");
    CU_ASSERT(has_fields(item_of(said, "problems", 1), "{'m': 40, 'n': 50, 'k': 60}"));
    assert_rows(item_of(said, "problems", 0), 1);
    assert_rows(item_of(said, "problems", 1), 1);
}

static void an_interrupted_run_leaves_no_files(void) {
    enter_empty_folder();
    remember_folder();
    pid_t process = shell_start(
        "exec " QUICK_GEMM "--size 600 --memory file --no-sweep --repeat 1000 --json", false);
    CU_ASSERT(shell_await("setting"));
    kill(process, SIGINT);
    CU_ASSERT_EQUAL(shell_finish()->status, -SIGINT);
    CU_ASSERT(folder_is_unchanged());
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(each_size_has_its_references_and_rows),
        TEST_CASE(the_default_sweep_prints_a_table_and_a_plot),
        TEST_CASE(each_kind_of_data_has_a_row_in_each_math),
        TEST_CASE(each_row_has_a_verified_twin),
        TEST_CASE(each_row_has_a_trace),
        TEST_CASE(operands_on_the_card_do_not_cross_the_link),
        TEST_CASE(a_refused_setting_does_not_end_the_sweep),
        TEST_CASE(generated_files_have_a_floor_and_are_removed),
        TEST_CASE(the_users_files_are_read_and_left_alone),
        TEST_CASE(the_users_files_are_read_as_sluice_gemm_reads_them),
        TEST_CASE(an_interrupted_run_leaves_no_files),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
