/* The attributes by which MATLAB and netCDF change what a dataset means. */
#include "reading.h"

#include <math.h>
#include <sluice/results.h>
#include <stdlib.h>
#include <string.h>

static const sluice_input_options raw = {.raw = true}, fortran = {.order = SLUICE_ORDER_FORTRAN};

static void set_number(hid_t file, const char *name, double value) {
    set_numbers(file, "/x", name, 1, &value);
}

static hid_t matlab_file(const char *class, const fixture *variable) {
    hid_t file = file_create_as("a.mat", 512, false);
    file_add(file, variable);
    set_text(file, variable->path ? variable->path : "/x", "MATLAB_class", class);
    return file;
}

static void matlab_matrix_is_column_major_in_either_order(void) {
    H5Fclose(matlab_file("double",
                         &(fixture){.rank = 2, {3, 2}, .values = (double[]){1, 4, 2, 5, 3, 6}}));
    CU_ASSERT_EQUAL(described("a.mat", NULL).shape[0], 2);
    ASSERT_VALUES("a.mat", NULL, 1, 2, 3, 4, 5, 6);
    ASSERT_VALUES("a.mat", &fortran, 1, 2, 3, 4, 5, 6);
}

static void matlab_empty_keeps_its_shape(void) {
    hid_t file = matlab_file(
        "single", &(fixture){.type = H5T_STD_U64LE, .rank = 1, {2}, .values = (double[]){0, 3}});
    set_number(file, "MATLAB_empty", 1);
    H5Fclose(file);
    sluice_dataset_info info = described("a.mat", NULL);
    CU_ASSERT(info.rank == 2 && info.shape[0] == 0 && info.shape[1] == 3);
    CU_ASSERT_EQUAL(info.type, SLUICE_F32);
}

/* Its lengths would overflow the buffer. */
static void matlab_empty_is_read_as_nothing(void) {
    hid_t file = matlab_file(
        "double",
        &(fixture){.type = H5T_STD_U64LE, .rank = 1, {5}, .values = (double[]){0, 3, 3, 3, 3}});
    set_number(file, "MATLAB_empty", 1);
    H5Fclose(file);
    sluice_input *input = NULL;
    sluice_extent extent;
    void *values = NULL;
    ASSERT_OK(sluice_input_open("a.mat", NULL, &input));
    ASSERT_OK(sluice_input_read(input, "/x", SLUICE_ANY_RANK, SLUICE_F64, &extent, &values));
    CU_ASSERT(extent.rank == 5 && extent.shape[0] == 0);
    free(values);
    sluice_input_close(input);
}

static void matlab_struct_gives_its_field_and_hides_references(void) {
    hid_t file = matlab_file("double", &(fixture){"/s/field", .rank = 2, {3, 2}});
    set_text(file, "/s", "MATLAB_class", "struct");
    file_add(file, &(fixture){"/#refs#/a", .rank = 2, {3, 2}});
    H5Fclose(file);
    assert_matches_hdf5("a.mat", NULL, SLUICE_F64, true);
    ASSERT_REFUSED("a.mat:/s", "name one of its fields");
}

static void matlab_text_is_no_matrix(void) {
    H5Fclose(matlab_file("char", &(fixture){.type = H5T_STD_U16LE, .rank = 2, {5, 1}}));
    ASSERT_REFUSED("a.mat", "MATLAB char");
}

static hid_t file_of_four(hid_t type, const double *values) {
    hid_t file = file_create("a.nc");
    file_add(file, &(fixture){.type = type, .rank = 1, {4}, .values = values});
    return file;
}

static void netcdf_is_unpacked_unless_raw(void) {
    hid_t file = file_of_four(H5T_STD_I16BE, (double[]){-2, -999, 6, 77});
    set_number(file, "scale_factor", 0.5);
    set_number(file, "add_offset", 10);
    set_number(file, "_FillValue", -999);
    set_number(file, "missing_value", 77);
    H5Fclose(file);
    ASSERT_VALUES("a.nc", NULL, 9, NAN, 13, NAN);
    CU_ASSERT_STRING_EQUAL(described("a.nc", NULL).note,
                           "netCDF: unpacked with scale_factor 0.5 and add_offset 10, "
                           "_FillValue -999 read as NaN, missing_value 77 read as NaN");
    ASSERT_VALUES("a.nc", &raw, -2, -999, 6, 77);
    CU_ASSERT_STRING_EQUAL(described("a.nc", &raw).note, "");
    sluice_array *array = NULL;
    ASSERT_FAILS(open_named(shared_context(), "a.nc", NULL, SLUICE_I32, &array), SLUICE_ERROR_INPUT,
                 "--raw");
}

static void netcdf_unsigned_bytes(void) {
    hid_t file = file_of_four(H5T_STD_I8LE, (double[]){-128, -2, -1, 5});
    set_text(file, "/x", "_Unsigned", "true");
    set_number(file, "_FillValue", -1);
    H5Fclose(file);
    ASSERT_VALUES("a.nc", NULL, 128, 254, NAN, 5);
}

static void netcdf_fill_value_wider_than_its_variable(void) {
    hid_t file = file_of_four(H5T_IEEE_F32LE, (double[]){1, 1e20, 3, 4});
    set_number(file, "_FillValue", 1e20);
    H5Fclose(file);
    ASSERT_VALUES("a.nc", NULL, 1, NAN, 3, 4);
}

static void netcdf_scale_must_be_one_number(void) {
    hid_t file = file_of_four(H5T_STD_I16LE, NULL);
    set_text(file, "/", "_NCProperties", "version=2");
    set_numbers(file, "/x", "scale_factor", 2, (double[]){1, 2});
    H5Fclose(file);
    ASSERT_REFUSED("a.nc", "scale_factor that is not one finite number");
}

static void scale_outside_netcdf_is_only_noted(void) {
    hid_t file = file_of_four(H5T_STD_I16LE, (double[]){1, 2, 3, 4});
    set_number(file, "scale_factor", 0.5);
    H5Fclose(file);
    ASSERT_VALUES("a.nc", NULL, 1, 2, 3, 4);
    CU_ASSERT_PTR_NOT_NULL(strstr(described("a.nc", NULL).note, "not applied"));
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(matlab_matrix_is_column_major_in_either_order),
        TEST_CASE(matlab_empty_keeps_its_shape),
        TEST_CASE(matlab_empty_is_read_as_nothing),
        TEST_CASE(matlab_struct_gives_its_field_and_hides_references),
        TEST_CASE(matlab_text_is_no_matrix),
        TEST_CASE(netcdf_is_unpacked_unless_raw),
        TEST_CASE(netcdf_unsigned_bytes),
        TEST_CASE(netcdf_fill_value_wider_than_its_variable),
        TEST_CASE(netcdf_scale_must_be_one_number),
        TEST_CASE(scale_outside_netcdf_is_only_noted),
    };
    enter_temporary_folder();
    return RUN_TESTS(cases);
}
