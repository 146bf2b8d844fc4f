/* However a dataset is stored, Sluice reads what H5Dread() reads. */
#include "reading.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

static const sluice_input_options fortran = {.order = SLUICE_ORDER_FORTRAN};

static void assert_matches_in_both_orders(void) {
    assert_matches_hdf5("a.h5", NULL, SLUICE_F64, false);
    assert_matches_hdf5("a.h5", &fortran, SLUICE_F32, true);
}

/* A user block shifts addresses, and the latest format has five chunk indexes of its own. */
static void assert_matches_in_every_kind_of_file(const fixture *datasets, size_t count) {
    for (size_t i = 0; i < 4 * count; i++) {
        hid_t file = file_create_as("a.h5", i & 1 ? 512 : 0, i & 2);
        file_add(file, &datasets[i / 4]);
        H5Fclose(file);
        assert_matches_in_both_orders();
    }
}

static void contiguous_of_every_rank(void) {
    const fixture datasets[] = {
        {.rank = 0},
        {.rank = 1, {70001}},
        {.rank = 2, {301, 259}},
        {.rank = 2, {301, 1}},
        {.type = H5T_STD_I16BE, .rank = 3, {5, 6, 7}},
        {.rank = 5, {3, 4, 1, 5, 6}},
    };
    assert_matches_in_every_kind_of_file(datasets, COUNT(datasets));
}

static void chunked_with_every_index(void) {
    const hsize_t any = H5S_UNLIMITED;
    const fixture datasets[] = {
        {.rank = 2, {50, 700}, .chunk = {50, 700}},
        {.rank = 2, {50, 700}, .chunk = {16, 300}},
        {.rank = 2, {50, 700}, .chunk = {30, 40}},
        {.rank = 2, {50, 70}, .chunk = {3, 2}},
        {.rank = 2, {50, 700}, .limits = {any, 700}, .chunk = {16, 300}},
        {.rank = 2, {50, 700}, .limits = {50, any}, .chunk = {16, 300}},
        {.rank = 2, {50, 700}, .limits = {90, 2000}, .chunk = {16, 300}},
        {.rank = 2, {50, 700}, .limits = {any, any}, .chunk = {16, 300}},
        {.rank = 2, {5, 7}, .limits = {any, any}, .chunk = {16, 300}},
        {.rank = 4, {5, 6, 7, 8}, .chunk = {2, 6, 3, 5}},
    };
    assert_matches_in_every_kind_of_file(datasets, COUNT(datasets));
}

static void filters_in_any_order(void) {
    const char *const pipelines[] = {"d", "s", "f", "sd", "sdf", "fsd", "ds", "dd", "od"};
    for (size_t i = 0; i < COUNT(pipelines); i++) {
        fixture dataset = {
            .type = H5T_STD_I32LE, .rank = 2, {50, 70}, .chunk = {21, 33}, .filters = pipelines[i]};
        assert_matches_in_every_kind_of_file(&dataset, 1);
    }
    sluice_dataset_info info = described("a.h5", &fortran);
    CU_ASSERT_STRING_EQUAL(info.filters, "scaleoffset, deflate");
    CU_ASSERT_STRING_EQUAL(info.layout, "chunked");
    CU_ASSERT(info.shape[0] == 70 && info.shape[1] == 50);
    CU_ASSERT(info.chunk[0] == 33 && info.chunk[1] == 21);
}

static void chunks_larger_than_a_request(void) {
    const char *const pipelines[] = {"", "d"};
    for (size_t i = 0; i < COUNT(pipelines); i++) {
        file_write(
            "a.h5",
            &(fixture){.rank = 2, {1100, 1030}, .chunk = {1050, 1024}, .filters = pipelines[i]});
        assert_matches_in_both_orders();
    }
}

/* Only the last element is written, so the file is sparse. */
static void element_past_two_to_the_32(void) {
    const int64_t edge = 70000;
    hid_t file = file_create("a.h5");
    file_add(file, &(fixture){.type = H5T_STD_I16BE, .rank = 2, {edge, edge}, .unwritten = true});
    hid_t dataset = H5Dopen2(file, "/x", H5P_DEFAULT), space = H5Dget_space(dataset);
    hid_t single = H5Screate(H5S_SCALAR);
    H5Sselect_elements(space, H5S_SELECT_SET, 1, (hsize_t[]){edge - 1, edge - 1});
    H5Dwrite(dataset, H5T_NATIVE_INT, single, space, H5P_DEFAULT, &(int){-42});
    H5Sclose(single);
    H5Sclose(space);
    H5Dclose(dataset);
    H5Fclose(file);
    sluice_array *array = NULL;
    ASSERT_OK(open_named(shared_context(), "a.h5", NULL, SLUICE_F64, &array));
    double *corner = array_values(array, &(sluice_box){{edge - 2, edge - 2}, {edge, edge}});
    CU_ASSERT(corner[0] == 0 && corner[3] == -42);
    free(corner);
    ASSERT_OK(sluice_array_destroy(array));
}

static void compact(void) {
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_layout(creation, H5D_COMPACT);
    file_write("a.h5", &(fixture){.rank = 2, {20, 30}, .creation = creation});
    CU_ASSERT_STRING_EQUAL(described("a.h5", NULL).layout, "compact");
    assert_matches_in_both_orders();
}

static void edge_chunks_that_skip_the_filters(void) {
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE), file = file_create_as("a.h5", 0, true);
    H5Pset_chunk(creation, 2, (hsize_t[]){8, 8});
    H5Pset_chunk_opts(creation, H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS);
    file_add(file, &(fixture){.rank = 2, {20, 30}, .filters = "sd", .creation = creation});
    H5Fclose(file);
    assert_matches_in_both_orders();
}

static hid_t filled_with(double value) {
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_fill_value(creation, H5T_NATIVE_DOUBLE, &value);
    return creation;
}

static void unwritten_dataset_behind_a_user_block(void) {
    hid_t file = file_create_as("a.h5", 512, false);
    file_add(file, &(fixture){.rank = 1, {3}, .creation = filled_with(7), .unwritten = true});
    H5Fclose(file);
    ASSERT_VALUES("a.h5", NULL, 7, 7, 7);
}

/* The one chunk that is written skips its filters, and says so in its mask. */
static void unwritten_chunks_hold_the_fill_value(void) {
    static double chunk[4 * 256];
    for (size_t i = 0; i < COUNT(chunk); i++)
        chunk[i] = (double)i;
    for (int filtered = 0; filtered <= 1; filtered++) {
        hid_t file = file_create_as("a.h5", 512, false);
        file_add(file, &(fixture){.rank = 2,
                                  {10, 600},
                                  .chunk = {4, 256},
                                  .filters = filtered ? "sd" : "",
                                  .creation = filled_with(-3),
                                  .unwritten = true});
        hid_t dataset = H5Dopen2(file, "/x", H5P_DEFAULT);
        H5Dwrite_chunk(dataset, H5P_DEFAULT, 3 * filtered, (hsize_t[]){4, 256}, sizeof chunk,
                       chunk);
        H5Dclose(dataset);
        H5Fclose(file);
        double *values = input_values("a.h5", NULL);
        CU_ASSERT(values[0] == -3 && values[5 * 600 + 258] == 258);
        free(values);
        assert_matches_in_both_orders();
    }
}

static void granules_follow_the_chunks(void) {
    file_write("a.h5", &(fixture){.rank = 2, {50, 70}, .chunk = {21, 33}, .filters = "d"});
    sluice_array *array = NULL;
    ASSERT_OK(open_named(shared_context(), "a.h5", &fortran, SLUICE_F64, &array));
    CU_ASSERT(sluice_array_granule(array, 0) == 33 && sluice_array_granule(array, 1) == 21);
    ASSERT_OK(sluice_array_destroy(array));
}

static void chunk_beyond_the_budget_names_the_least_budget(void) {
    file_write(
        "a.h5",
        &(fixture){.rank = 1, {4 << 20}, .chunk = {4 << 20}, .filters = "d", .unwritten = true});
    sluice_context *context = context_with("cpu", 16 * MIB);
    sluice_array *array = NULL;
    ASSERT_FAILS(open_named(context, "a.h5", NULL, SLUICE_F64, &array), SLUICE_ERROR_INPUT,
                 "least host budget");
    ASSERT_MESSAGE_HAS("a.h5:/x");
    ASSERT_OK(sluice_context_destroy(context));
}

static void file_locks_are_ignored(void) {
    file_write("a.h5", &(fixture){.rank = 1, {2}, .values = (double[]){4, 5}});
    int descriptor = open("a.h5", O_RDONLY);
    CU_ASSERT_EQUAL(flock(descriptor, LOCK_EX), 0);
    ASSERT_VALUES("a.h5", NULL, 4, 5);
    close(descriptor);
}

static void *read_repeatedly(void *failures) {
    for (int i = 0; i < 20; i++) {
        *(int *)failures += try_reading("a.h5:/x", NULL) != SLUICE_OK;
        *(int *)failures += try_reading("a.h5:/absent", NULL) != SLUICE_ERROR_INPUT;
    }
    return NULL;
}

static void threads_read_at_once_and_leave_nothing_open(void) {
    file_write("a.h5", &(fixture){.rank = 2, {50, 70}, .chunk = {5, 7}, .filters = "d"});
    ASSERT_OK(try_reading("a.h5", NULL));
    pthread_t threads[4];
    int failures[COUNT(threads)] = {0};
    for (size_t i = 0; i < COUNT(threads); i++)
        pthread_create(&threads[i], NULL, read_repeatedly, &failures[i]);
    for (size_t i = 0; i < COUNT(threads); i++) {
        pthread_join(threads[i], NULL);
        CU_ASSERT_EQUAL(failures[i], 0);
    }
    CU_ASSERT_EQUAL(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL), 0);
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(contiguous_of_every_rank),
        TEST_CASE(chunked_with_every_index),
        TEST_CASE(filters_in_any_order),
        TEST_CASE(chunks_larger_than_a_request),
        TEST_CASE(element_past_two_to_the_32),
        TEST_CASE(compact),
        TEST_CASE(edge_chunks_that_skip_the_filters),
        TEST_CASE(unwritten_dataset_behind_a_user_block),
        TEST_CASE(unwritten_chunks_hold_the_fill_value),
        TEST_CASE(granules_follow_the_chunks),
        TEST_CASE(chunk_beyond_the_budget_names_the_least_budget),
        TEST_CASE(file_locks_are_ignored),
        TEST_CASE(threads_read_at_once_and_leave_nothing_open),
    };
    enter_temporary_folder();
    return RUN_TESTS(cases);
}
