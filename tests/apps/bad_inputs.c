/* Inputs that cannot be used: status 2, a message that names them, and no file changed. */
#include "checks.h"
#include "matrices.h"

static void prepare_folder(void) {
    enter_empty_folder();
    WRITE_MATRIX("a.h5", 30, 20);
}

static void mismatched_shapes_are_both_shown(void) {
    prepare_folder();
    WRITE_MATRIX("b.h5", 21, 10, .path = "/B");
    ASSERT_REFUSED(2, "sluice gemm a.h5 b.h5 -o c.h5", "a.h5:/M", "30 x 20", "b.h5:/B", "21 x 10",
                   "--trans-b");
    ASSERT_REFUSED(2, "sluice gemm a.h5 a.h5 --trans-a --c b.h5 -o c.h5", "b.h5:/B", "21 x 10",
                   "20 x 20", "--c");
}

static void missing_or_ambiguous_dataset_lists_what_is_there(void) {
    prepare_folder();
    WRITE_MATRIX("a.h5", 20, 7, .path = "/other");
    ASSERT_REFUSED(2, "sluice gemm a.h5:/M a.h5:/absent -o c.h5", "a.h5", "/absent", "/other",
                   "20 x 7");
    ASSERT_REFUSED(2, "sluice gemm a.h5 a.h5:/other -o c.h5", "/M", "30 x 20", "/other", "20 x 7");
}

static void missing_filter_is_named(void) {
    enum { FILTER_KEPT_FOR_TESTING = 305 };
    prepare_folder();
    WRITE_MATRIX("b.h5", 20, 20, .chunk = 10, .filter = FILTER_KEPT_FOR_TESTING);
    ASSERT_REFUSED(2, "sluice gemm a.h5 b.h5 -o c.h5", "b.h5:/M", "305", "HDF5_PLUGIN_PATH");
    ASSERT_HAS(SUCCEED("sluice info b.h5"), "20 x 20", "problem", "305");
}

static void truncated_file_is_called_so(void) {
    prepare_folder();
    SUCCEED("head -c -100 a.h5 > data_cut.h5 && head -c 100 a.h5 > header_cut.h5 && : > empty.h5");
    ASSERT_REFUSED(2, "sluice gemm data_cut.h5 a.h5 --trans-b -o c.h5", "data_cut.h5", "truncated");
    ASSERT_REFUSED(2, "sluice info header_cut.h5", "header_cut.h5", "truncated");
    ASSERT_REFUSED(2, "sluice gemm a.h5 empty.h5 -o c.h5", "empty.h5", "is empty");
}

static void what_is_not_hdf5_is_refused(void) {
    prepare_folder();
    SUCCEED("seq 1000 > table.csv && mkdir folder && mkfifo pipe");
    ASSERT_REFUSED(2, "sluice gemm a.h5 table.csv -o c.h5", "table.csv", "not an HDF5 file");
    ASSERT_REFUSED(2, "sluice gemm a.h5 folder -o c.h5", "folder", "directory");
    ASSERT_REFUSED(2, "sluice gemm a.h5 pipe -o c.h5", "pipe", "not a regular file");
    ASSERT_REFUSED(2, "sluice gemm a.h5 absent.h5:/M -o c.h5", "absent.h5", "No such file");
    ASSERT_REFUSED(2, "sluice info \"$(printf 'a\\033[2J')\"", "a\\x1b[2J");
}

static void external_link_is_followed_only_on_request(void) {
    prepare_folder();
    hid_t file = H5Fcreate("link.h5", H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT);
    H5Lcreate_external("a.h5", "/M", file, "/L", H5P_DEFAULT, H5P_DEFAULT);
    H5Fclose(file);
    ASSERT_REFUSED(2, "sluice gemm link.h5:/L link.h5:/L --trans-a -o c.h5", "--follow-external");
    ASSERT_HAS(SUCCEED("sluice gemm link.h5:/L link.h5:/L --trans-a -o c.h5 --follow-external"),
               "20 x 20");
}

static void small_budget_is_explained_for_every_input(void) {
    enter_empty_folder();
    WRITE_MATRIX("a.h5", 1024, 1024, .chunk = 512, .unwritten = true);
    WRITE_MATRIX("b.h5", 1024, 1024, .chunk = 1024, .unwritten = true);
    ASSERT_REFUSED(2, "sluice gemm a.h5 b.h5 -o c.h5 --host-memory 8M", "a.h5:/M: decoding",
                   "b.h5:/M: decoding", "least host budget");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(mismatched_shapes_are_both_shown),
        TEST_CASE(missing_or_ambiguous_dataset_lists_what_is_there),
        TEST_CASE(missing_filter_is_named),
        TEST_CASE(truncated_file_is_called_so),
        TEST_CASE(what_is_not_hdf5_is_refused),
        TEST_CASE(external_link_is_followed_only_on_request),
        TEST_CASE(small_budget_is_explained_for_every_input),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
