/* Complex numbers, as h5py and MATLAB store them. */
#include "reading.h"

enum { ROWS = 9, COLUMNS = 601, CELLS = ROWS * COLUMNS };

static const sluice_input_options allowed = {.allow_complex = true};

/* Whole numbers, which every format holds exactly. */
static double values[CELLS][2];

typedef struct {
    const char *real, *imaginary;
    hid_t part;
    size_t size, real_at, imaginary_at;
} pair;

static hid_t type_of(pair members) {
    hid_t type = H5Tcreate(H5T_COMPOUND, members.size);
    H5Tinsert(type, members.real, members.real_at, members.part);
    H5Tinsert(type, members.imaginary, members.imaginary_at, members.part);
    return type;
}

static hid_t file_of_pairs(pair members, fixture dataset) {
    hid_t file = file_create("a.h5");
    dataset.type = type_of(members);
    dataset.rank = 2;
    dataset.shape[0] = ROWS;
    dataset.shape[1] = COLUMNS;
    dataset.unwritten = true;
    file_add(file, &dataset);
    hid_t added = H5Dopen2(file, "/x", H5P_DEFAULT);
    hid_t in_memory = type_of((pair){members.real, members.imaginary, H5T_NATIVE_DOUBLE, 16, 0, 8});
    CU_ASSERT(H5Dwrite(added, in_memory, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0);
    H5Dclose(added);
    return file;
}

static void assert_box_is_read(sluice_type type, sluice_box box, bool reversed) {
    sluice_array *array = NULL;
    sluice_hold *hold = NULL;
    sluice_tile tile;
    ASSERT_OK(open_named(shared_context(), "a.h5", &allowed, type, &array));
    ASSERT_OK(sluice_array_acquire(array, &box, SLUICE_READ, &tile, &hold));
    int64_t wrong = 0;
    for (int64_t i = box.lo[0]; i < box.hi[0]; i++)
        for (int64_t j = box.lo[1]; j < box.hi[1]; j++)
            for (int part = 0; part < 2; part++) {
                int64_t at =
                    2 * ((i - box.lo[0]) * tile.strides[0] + (j - box.lo[1]) * tile.strides[1]) +
                    part;
                wrong +=
                    values[reversed ? j * COLUMNS + i : i * COLUMNS + j][part] !=
                    (type == SLUICE_C64 ? ((float *)tile.data)[at] : ((double *)tile.data)[at]);
            }
    CU_ASSERT_EQUAL(wrong, 0);
    sluice_array_release(hold);
    ASSERT_OK(sluice_array_destroy(array));
}

static void every_pair_in_every_layout(void) {
    const struct {
        pair members;
        const char *name;
        sluice_type type;
    } formats[] = {
        {{"r", "i", H5T_IEEE_F64LE, 16, 0, 8}, "complex f64", SLUICE_C128},
        {{"r", "i", H5T_IEEE_F32LE, 8, 0, 4}, "complex f32", SLUICE_C64},
        {{"r", "i", H5T_IEEE_F64BE, 16, 0, 8}, "complex f64 big-endian", SLUICE_C128},
        {{"r", "i", H5T_IEEE_F32BE, 8, 0, 4}, "complex f32 big-endian", SLUICE_C64},
        {{"real", "imag", H5T_STD_I16LE, 4, 0, 2}, "complex i16", SLUICE_C128},
        {{"r", "i", H5T_IEEE_F64LE, 16, 8, 0}, "complex f64", SLUICE_C128},
        {{"real", "imag", H5T_IEEE_F32LE, 16, 0, 8}, "complex f32", SLUICE_C64},
    };
    const fixture layouts[] = {{0}, {.chunk = {4, 600}}, {.chunk = {4, 250}, .filters = "sdf"}};
    for (size_t i = 0; i < COUNT(formats); i++)
        for (size_t j = 0; j < COUNT(layouts); j++) {
            H5Fclose(file_of_pairs(formats[i].members, layouts[j]));
            sluice_dataset_info info = described("a.h5", &allowed);
            CU_ASSERT_STRING_EQUAL(info.stored_type, formats[i].name);
            CU_ASSERT_EQUAL(info.type, formats[i].type);
            for (sluice_type type = SLUICE_C64; type <= SLUICE_C128; type++) {
                assert_box_is_read(type, (sluice_box){.hi = {ROWS, COLUMNS}}, false);
                assert_box_is_read(type, (sluice_box){{3, 7}, {8, 590}}, false);
            }
        }
}

static hid_t matlab_file(void) {
    hid_t file = file_of_pairs((pair){"real", "imag", H5T_IEEE_F64LE, 16, 0, 8}, (fixture){0});
    set_text(file, "/x", "MATLAB_class", "double");
    return file;
}

static void matlab_variable_is_column_major(void) {
    H5Fclose(matlab_file());
    assert_box_is_read(SLUICE_C128, (sluice_box){{5, 1}, {COLUMNS, ROWS}}, true);
}

static void it_is_never_read_as_real(void) {
    H5Fclose(matlab_file());
    ASSERT_REFUSED("a.h5", "a.h5:/x holds complex values");
    ASSERT_FAILS(try_reading("a.h5", &allowed), SLUICE_ERROR_INPUT, "only as a complex type");
}

static void bare_name_counts_it_only_where_it_is_allowed(void) {
    hid_t file = matlab_file();
    file_add(file, &(fixture){"/y", .rank = 1, {2}, .values = (double[]){3, 4}});
    H5Fclose(file);
    ASSERT_VALUES("a.h5", NULL, 3, 4);
    ASSERT_FAILS(try_reading("a.h5", &allowed), SLUICE_ERROR_INPUT, "has 2 datasets");
}

static void netcdf_packing_is_refused(void) {
    hid_t file = matlab_file();
    set_text(file, "/", "_NCProperties", "version=2");
    set_numbers(file, "/x", "add_offset", 1, (double[]){2});
    H5Fclose(file);
    ASSERT_FAILS(try_reading("a.h5", &allowed), SLUICE_ERROR_INPUT, "--raw");
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(every_pair_in_every_layout),
        TEST_CASE(matlab_variable_is_column_major),
        TEST_CASE(it_is_never_read_as_real),
        TEST_CASE(netcdf_packing_is_refused),
        TEST_CASE(bare_name_counts_it_only_where_it_is_allowed),
    };
    uint64_t state = 5;
    for (int i = 0; i < 2 * CELLS; i++)
        values[i / 2][i % 2] = (double)random_below(&state, 20001) - 10000;
    enter_temporary_folder();
    return RUN_TESTS(cases);
}
