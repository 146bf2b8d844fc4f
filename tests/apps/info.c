/* `sluice info`. */
#include "checks.h"
#include "matrices.h"

static json_t *entry(const json_t *said, const char *list, size_t index) {
    return json_array_get(json_object_get(said, list), index);
}

static void shows_devices_under_the_given_settings(void) {
    enter_empty_folder();
    const char *info = "SLUICE_DEVICE_MEMORY=8M sluice info --devices sim,sim --host-memory 64M "
                       "--streams 3 --threads 1";
    ASSERT_HAS(SUCCEED("%s", info), sluice_version(), "cpu", "64.0 MiB", "sim:1", "8.00 MiB");
    json_t *said = SUCCEED_AS_JSON("%s --json", info);
    CU_ASSERT_EQUAL(json_array_size(json_object_get(said, "devices")), 3);
    CU_ASSERT(has_fields(entry(said, "devices", 0),
                         "{'name': 'cpu', 'computes': false, 'budget_bytes': 67108864}"));
    CU_ASSERT(has_fields(entry(said, "devices", 2),
                         "{'kind': 'sim', 'budget_bytes': 8388608, 'streams': 3}"));
}

static void says_why_there_is_no_card_and_writes_no_trace(void) {
    enter_empty_folder();
    remember_folder();
    ASSERT_HAS(SUCCEED("CUDA_VISIBLE_DEVICES= SLUICE_TRACE=t.json sluice info --devices auto"),
               "CPU only");
    CU_ASSERT(folder_is_unchanged());
}

static void lists_datasets_in_either_order(void) {
    enter_empty_folder();
    WRITE_MATRIX("a.h5", 30, 20, .path = "/packed", .type = H5T_STD_I16BE, .chunk = 10);
    WRITE_MATRIX("a.h5", 3, 4, .path = "/plain");
    ASSERT_HAS(SUCCEED("sluice info a.h5"), "/packed  30 x 20, i16 big-endian, chunked as 10 x 10",
               "deflate", "3 x 4, f64, contiguous");
    CU_ASSERT(has_fields(entry(SUCCEED_AS_JSON("sluice info a.h5 --json"), "datasets", 0),
                         "{'dataset': '/packed', 'shape': [30, 20], 'chunk': [10, 10], "
                         "'filters': 'deflate', 'readable': true}"));
    json_t *said = SUCCEED_AS_JSON("sluice info a.h5:/plain --json --order fortran");
    CU_ASSERT(has_fields(entry(said, "datasets", 0), "{'dataset': '/plain', 'shape': [4, 3]}"));
    CU_ASSERT_PTR_NULL(entry(said, "datasets", 1));
}

static void file_without_datasets_says_so(void) {
    enter_empty_folder();
    H5Fclose(H5Fcreate("bare.h5", H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT));
    ASSERT_HAS(SUCCEED("sluice info bare.h5"), "no datasets");
    CU_ASSERT(has_fields(SUCCEED_AS_JSON("sluice info bare.h5 --json"), "{'datasets': []}"));
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(shows_devices_under_the_given_settings),
        TEST_CASE(says_why_there_is_no_card_and_writes_no_trace),
        TEST_CASE(lists_datasets_in_either_order),
        TEST_CASE(file_without_datasets_says_so),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
