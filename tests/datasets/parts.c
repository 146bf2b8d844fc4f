/* Small datasets, strings and attributes: written in one call, and read into host memory. */
#include "reading.h"

#include <sluice/results.h>
#include <stdlib.h>
#include <string.h>

static const int32_t numbers[] = {0, 1, 2, 10, 11, 12};
static const char *const names[] = {"Précuneus", "", "=1+1"};

static void write_parts(sluice_order order) {
    sluice_output *output = NULL;
    ASSERT_OK(sluice_output_create("out.h5", &(sluice_output_options){order, true}, &output));
    ASSERT_OK(
        sluice_output_write(output, "/a/x", &(sluice_extent){SLUICE_I32, 2, {2, 3}}, numbers));
    ASSERT_OK(sluice_output_write(output, "/none", &(sluice_extent){SLUICE_F64, 2, {0, 3}}, NULL));
    ASSERT_OK(sluice_output_write_strings(output, "/names", names, 3));
    ASSERT_OK(sluice_output_write_strings(output, "/no_names", NULL, 0));
    ASSERT_OK(sluice_output_set_text(output, "/a/x", "measure", "spearman"));
    ASSERT_OK(sluice_output_set_text(output, "/a/x", "measure", "pearson"));
    ASSERT_OK(sluice_output_set_integer(output, "/", "count", INT64_MAX));
    ASSERT_OK(sluice_output_set_real(output, "/new/group", "step", 0.72));
    ASSERT_OK(sluice_output_set_integers(output, "/a", "shape", (int64_t[]){7, -8}, 2));
    ASSERT_FAILS(sluice_output_set_integers(output, "/a", "long", NULL, 4097), SLUICE_ERROR_INPUT,
                 "as a dataset");
    ASSERT_FAILS(sluice_output_write_strings(output, "/names", names, 1), SLUICE_ERROR_INPUT,
                 "cannot add the dataset \"/names\"");
    ASSERT_OK(sluice_output_commit(output));
}

static sluice_input *open_input(const char *name, sluice_order order) {
    sluice_input *input = NULL;
    ASSERT_OK(sluice_input_open(name, &(sluice_input_options){.order = order}, &input));
    return input;
}

static void assert_strings(sluice_input *input, const char *path, const char *const *expected,
                           int64_t expected_count) {
    char **strings = NULL;
    int64_t count = -1;
    ASSERT_OK(sluice_input_read_strings(input, path, &strings, &count));
    CU_ASSERT_EQUAL(count, expected_count);
    for (int64_t i = 0; i < count && i < expected_count; i++)
        CU_ASSERT_STRING_EQUAL(strings[i], expected[i]);
    free(strings);
}

static void datasets_come_back_in_the_order_of_their_file(void) {
    static const double stored[][6] = {{0, 1, 2, 10, 11, 12}, {0, 10, 1, 11, 2, 12}};
    for (sluice_order order = SLUICE_ORDER_C; order <= SLUICE_ORDER_FORTRAN; order++) {
        write_parts(order);
        assert_values("out.h5:/a/x", NULL, stored[order], 6);
        sluice_input *input = open_input("out.h5", !order);
        sluice_extent extent;
        void *values = NULL;
        ASSERT_OK(sluice_input_read(input, "/a/x", 2, SLUICE_I32, &extent, &values));
        CU_ASSERT(extent.rank == 2 && extent.shape[0] == 2 && extent.shape[1] == 3);
        CU_ASSERT_EQUAL(memcmp(values, numbers, sizeof numbers), 0);
        free(values);
        ASSERT_OK(sluice_input_read(input, "/none", SLUICE_ANY_RANK, SLUICE_F32, &extent, &values));
        CU_ASSERT(extent.shape[0] == 0 && extent.shape[1] == 3);
        free(values);
        sluice_dataset_info info;
        ASSERT_OK(sluice_input_describe(input, "/a/x", 2, &info));
        CU_ASSERT_EQUAL(info.shape[0], 2);
        sluice_dataset_info_free(&info);
        assert_strings(input, "/names", names, 3);
        assert_strings(input, "/no_names", NULL, 0);
        sluice_input_close(input);
    }
}

static void attributes_come_back(void) {
    write_parts(SLUICE_ORDER_C);
    sluice_input *input = open_input("out.h5:/a/", SLUICE_ORDER_C);
    CU_ASSERT_STRING_EQUAL(sluice_input_file(input), "out.h5");
    CU_ASSERT_STRING_EQUAL(sluice_input_path(input), "/a");
    char *text = NULL;
    int64_t count = 0, shape[2];
    double step = 0;
    ASSERT_OK(sluice_input_get_text(input, "/a/x", "measure", &text));
    ASSERT_OK(sluice_input_get_integers(input, "/", "count", &count, 1));
    ASSERT_OK(sluice_input_get_integers(input, "/a", "shape", shape, 2));
    ASSERT_OK(sluice_input_get_reals(input, "/new/group", "step", &step, 1));
    CU_ASSERT_STRING_EQUAL(text, "pearson");
    CU_ASSERT(count == INT64_MAX && shape[0] == 7 && shape[1] == -8 && step == 0.72);
    CU_ASSERT(sluice_input_has_attribute(input, "/a", "shape"));
    CU_ASSERT(!sluice_input_has_attribute(input, "/b/c", "shape"));
    free(text);
    sluice_input_close(input);
}

static void what_is_missing_or_of_another_kind_is_named(void) {
    write_parts(SLUICE_ORDER_C);
    sluice_input *input = open_input("out.h5", SLUICE_ORDER_C);
    CU_ASSERT_EQUAL(sluice_input_find(input, "/"), SLUICE_OBJECT_GROUP);
    CU_ASSERT_EQUAL(sluice_input_find(input, "/names"), SLUICE_OBJECT_DATASET);
    CU_ASSERT_EQUAL(sluice_input_find(input, "/b/c"), SLUICE_OBJECT_NONE);
    sluice_extent extent;
    void *values = NULL;
    char **strings = NULL, *text = NULL;
    int64_t count = 0;
    const char *const refusals[][2] = {{"/b", "out.h5:/b does not exist"},
                                       {"/a", "is a group"},
                                       {"/names", "string"},
                                       {"/a/x", "is 2-D, but a 1-D"}};
    for (size_t i = 0; i < COUNT(refusals); i++)
        ASSERT_FAILS(sluice_input_read(input, refusals[i][0], 1, SLUICE_F64, &extent, &values),
                     SLUICE_ERROR_INPUT, refusals[i][1]);
    ASSERT_FAILS(sluice_input_read_strings(input, "/a/x", &strings, &count), SLUICE_ERROR_INPUT,
                 "cannot be read as strings");
    ASSERT_FAILS(sluice_input_get_text(input, "/", "count", &text), SLUICE_ERROR_INPUT,
                 "must be 1 string");
    ASSERT_FAILS(sluice_input_get_integers(input, "/a", "shape", &count, 1), SLUICE_ERROR_INPUT,
                 "must be 1 number");
    ASSERT_FAILS(sluice_input_get_integers(input, "/a", "size", &count, 1), SLUICE_ERROR_INPUT,
                 "out.h5:/a has no attribute size");
    sluice_input_close(input);
}

static void strings_of_fixed_length_and_external_links(void) {
    write_parts(SLUICE_ORDER_C);
    hid_t file = file_create("other.h5"), type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, 3);
    H5Tset_strpad(type, H5T_STR_SPACEPAD);
    hid_t space = H5Screate_simple(1, (hsize_t[]){2}, NULL);
    hid_t dataset = H5Dcreate2(file, "fixed", type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, "abcd  ");
    H5Lcreate_external("out.h5", "/names", file, "far", H5P_DEFAULT, H5P_DEFAULT);
    H5Dclose(dataset);
    H5Sclose(space);
    H5Tclose(type);
    H5Fclose(file);
    sluice_input *input = open_input("other.h5", SLUICE_ORDER_C);
    assert_strings(input, "/fixed", (const char *[]){"abc", "d"}, 2);
    char **strings = NULL;
    int64_t count = 0;
    ASSERT_FAILS(sluice_input_read_strings(input, "/far", &strings, &count), SLUICE_ERROR_INPUT,
                 "--follow-external");
    sluice_input_close(input);
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(datasets_come_back_in_the_order_of_their_file),
        TEST_CASE(attributes_come_back),
        TEST_CASE(what_is_missing_or_of_another_kind_is_named),
        TEST_CASE(strings_of_fixed_length_and_external_links),
    };
    enter_temporary_folder();
    return RUN_TESTS(cases);
}
