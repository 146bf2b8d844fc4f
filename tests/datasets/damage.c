/* Files that are missing, foreign, cut short or corrupt give an error that says so. */
#include "reading.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void what_is_no_file(void) {
    ASSERT_REFUSED("absent.h5:/x", "cannot open absent.h5: No such file");
    ASSERT_REFUSED(".", "is a directory");
    CU_ASSERT_EQUAL(mkfifo("pipe", 0600), 0);
    ASSERT_REFUSED("pipe", "not a regular file");
}

static void other_formats_are_named(void) {
    const struct {
        const char *start, *words;
    } files[] = {
        {"", "foreign is empty"}, {"1,2,3\n4,5,6\n", "foreign is not an HDF5 file"},
        {"CDF\x01", "nccopy"},    {"MATLAB 5.0 MAT-file", "-v7.3"},
        {"\x93NUMPY", ".npy"},
    };
    for (size_t i = 0; i < COUNT(files); i++) {
        unlink("foreign");
        write_bytes("foreign", 0, files[i].start, strlen(files[i].start));
        ASSERT_REFUSED("foreign", files[i].words);
    }
    write_bytes("scan.nii.gz", 0, "\x1f\x8b", 2);
    ASSERT_REFUSED("scan.nii.gz", "sluice import");
}

static void truncated_anywhere(void) {
    for (int i = 0; i < 4; i++) {
        hid_t file = file_create_as("a.h5", i & 1 ? 512 : 0, i & 2);
        file_add(file, &(fixture){.rank = 2, {40, 50}});
        H5Fclose(file);
        for (int64_t size = file_size("a.h5") - 1; size > 520; size = size * 2 / 3) {
            CU_ASSERT_EQUAL(truncate("a.h5", size), 0);
            ASSERT_REFUSED("a.h5", "truncated");
        }
    }
}

static void truncated_while_open(void) {
    const fixture datasets[] = {
        {.rank = 2, {200, 300}},
        {.rank = 2, {200, 300}, .chunk = {100, 300}},
        {.rank = 2, {200, 300}, .chunk = {100, 100}, .filters = "d"},
        {.rank = 2, {200, 300}, .chunk = {10, 10}},
        {.type = H5T_STD_I32LE, .rank = 2, {200, 300}, .chunk = {100, 100}, .filters = "o"},
    };
    for (size_t i = 0; i < COUNT(datasets); i++) {
        file_write("a.h5", &datasets[i]);
        sluice_array *array = NULL;
        ASSERT_OK(open_named(shared_context(), "a.h5", NULL, SLUICE_F64, &array));
        CU_ASSERT_EQUAL(truncate("a.h5", file_size("a.h5") - 100), 0);
        sluice_tile tile;
        sluice_hold *hold = NULL;
        ASSERT_FAILS(sluice_array_acquire(array, NULL, SLUICE_READ, &tile, &hold),
                     SLUICE_ERROR_INPUT, "truncated");
        sluice_array_release(hold);
        sluice_array_destroy(array);
    }
}

static void corrupt_chunk_is_located(void) {
    const struct {
        const char *filters, *words;
    } pipelines[] = {{"d", "does not inflate"}, {"f", "checksum"}, {"of", "write the file again"}};
    for (size_t i = 0; i < COUNT(pipelines); i++) {
        file_write("a.h5", &(fixture){.type = H5T_STD_I32LE,
                                      .rank = 2,
                                      {80, 80},
                                      .chunk = {40, 40},
                                      .filters = pipelines[i].filters});
        write_bytes("a.h5", file_size("a.h5") - 100, "not what was written", 20);
        ASSERT_REFUSED("a.h5", "a.h5:/x is corrupt at the stored index (40, 40)");
        ASSERT_MESSAGE_HAS(pipelines[i].words);
    }
}

static size_t flip_bits(unsigned flags, size_t value_count, const unsigned *values, size_t bytes,
                        size_t *capacity, void **buffer) {
    (void)flags, (void)value_count, (void)values, (void)capacity;
    for (size_t i = 0; i < bytes; i++)
        ((unsigned char *)*buffer)[i] ^= 0xffU;
    return bytes;
}

static void filter_is_used_if_installed_and_named_if_not(void) {
    enum { TESTING_FILTER = 300 }; /* HDF5 keeps 256 to 511 for tests */
    H5Zregister(
        &(H5Z_class2_t){H5Z_CLASS_T_VERS, TESTING_FILTER, 1, 1, "flip", .filter = flip_bits});
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE), file = file_create("a.h5");
    H5Pset_filter(creation, TESTING_FILTER, H5Z_FLAG_MANDATORY, 0, NULL);
    file_add(file, &(fixture){.rank = 2, {20, 30}, .chunk = {8, 8}, .creation = creation});
    file_add(file, &(fixture){"/plain", .rank = 2, {2, 2}});
    H5Fclose(file);
    assert_matches_hdf5("a.h5:/x", NULL, SLUICE_F64, false);

    CU_ASSERT(H5Zunregister(TESTING_FILTER) >= 0);
    ASSERT_REFUSED("a.h5:/x", "a.h5:/x needs the HDF5 filter flip (300)");
    ASSERT_MESSAGE_HAS("HDF5_PLUGIN_PATH");
    ASSERT_REFUSED("a.h5", "has 2 datasets");
}

/* A layout message is its version, its class (1: contiguous) and the address of the data. */
static void give_layout_a_future_version(const char *name, haddr_t address) {
    unsigned char message[10] = {3, 1}, start[4096];
    for (int i = 0; i < 8; i++)
        message[2 + i] = (unsigned char)(address >> 8 * i);
    FILE *file = fopen(name, "r");
    CU_ASSERT_FATAL(file != NULL);
    const unsigned char *found =
        memmem(start, fread(start, 1, sizeof start, file), message, sizeof message);
    fclose(file);
    CU_ASSERT_FATAL(found != NULL);
    write_bytes(name, found - start, "\x63", 1);
}

static void dataset_from_a_newer_hdf5_is_not_passed_over(void) {
    hid_t file = file_create("a.h5");
    file_add(file, &(fixture){.rank = 2, {3, 4}});
    file_add(file, &(fixture){"/plain", .rank = 2, {2, 2}});
    hid_t dataset = H5Dopen2(file, "/x", H5P_DEFAULT);
    haddr_t address = H5Dget_offset(dataset);
    H5Dclose(dataset);
    H5Fclose(file);
    give_layout_a_future_version("a.h5", address);
    ASSERT_REFUSED("a.h5:/x", "without libver='latest', or build Sluice with a newer HDF5");
    sluice_dataset_info info;
    ASSERT_FAILS(sluice_dataset_describe("a.h5", 2, NULL, &info), SLUICE_ERROR_INPUT,
                 "has 2 datasets that could be meant");
}

static herr_t count_error(hid_t stack, void *count) {
    (void)stack;
    ++*(int *)count;
    return 0;
}

static void error_handler_of_the_caller_is_kept_and_not_called(void) {
    static int errors;
    H5Eset_auto2(H5E_DEFAULT, count_error, &errors);
    write_bytes("text", 0, "some text", 9);
    ASSERT_REFUSED("text", "not an HDF5 file");
    CU_ASSERT_EQUAL(errors, 0);
    CU_ASSERT(H5Fopen("text", H5F_ACC_RDONLY, H5P_DEFAULT) < 0);
    CU_ASSERT_EQUAL(errors, 1);
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(what_is_no_file),
        TEST_CASE(other_formats_are_named),
        TEST_CASE(truncated_anywhere),
        TEST_CASE(truncated_while_open),
        TEST_CASE(corrupt_chunk_is_located),
        TEST_CASE(filter_is_used_if_installed_and_named_if_not),
        TEST_CASE(dataset_from_a_newer_hdf5_is_not_passed_over),
        TEST_CASE(error_handler_of_the_caller_is_kept_and_not_called),
    };
    enter_temporary_folder();
    return RUN_TESTS(cases);
}
