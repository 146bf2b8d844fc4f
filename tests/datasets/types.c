/* Every real number format is read, and nothing else is. */
#include "reading.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static hid_t sixteen_bit_float(size_t exponent_bits, H5T_order_t order) {
    hid_t type = H5Tcopy(H5T_IEEE_F32LE);
    H5Tset_fields(type, 15, 15 - exponent_bits, exponent_bits, 0, 15 - exponent_bits);
    H5Tset_precision(type, 16);
    H5Tset_size(type, 2);
    H5Tset_ebias(type, (1U << (exponent_bits - 1)) - 1);
    H5Tset_order(type, order);
    return type;
}

static hid_t padded_integer(void) {
    hid_t type = H5Tcopy(H5T_STD_I32LE);
    H5Tset_precision(type, 20);
    H5Tset_offset(type, 3);
    return type;
}

static void every_format_in_every_layout(void) {
    const struct {
        hid_t type;
        const char *name;
    } formats[] = {
        {H5T_STD_I8LE, "i8"},
        {H5T_STD_U8BE, "u8"},
        {H5T_STD_I16LE, "i16"},
        {H5T_STD_I16BE, "i16 big-endian"},
        {H5T_STD_U16LE, "u16"},
        {H5T_STD_I32LE, "i32"},
        {H5T_STD_U32BE, "u32 big-endian"},
        {H5T_STD_I64BE, "i64 big-endian"},
        {H5T_STD_U64LE, "u64"},
        {H5T_IEEE_F32LE, "f32"},
        {H5T_IEEE_F32BE, "f32 big-endian"},
        {H5T_IEEE_F64LE, "f64"},
        {H5T_IEEE_F64BE, "f64 big-endian"},
        {H5T_NATIVE_LDOUBLE, "long double"},
        {sixteen_bit_float(5, H5T_ORDER_LE), "f16"},
        {sixteen_bit_float(5, H5T_ORDER_BE), "f16 big-endian"},
        {sixteen_bit_float(8, H5T_ORDER_LE), "16-bit float"},
        {padded_integer(), "20-bit integer"},
    };
    /* Both signs and every magnitude; HDF5 clips what a format cannot hold. */
    static double values[9 * 601];
    uint64_t state = 3;
    for (size_t i = 0; i < COUNT(values); i++)
        values[i] =
            ldexp((double)random_below(&state, 2001) - 1000.5, (int)random_below(&state, 70) - 15);
    for (size_t i = 0; i < 2 * COUNT(formats); i++) {
        fixture dataset = {.type = formats[i / 2].type, .rank = 2, {9, 601}, .values = values};
        if (i % 2) {
            dataset.chunk[0] = 4;
            dataset.chunk[1] = 250;
            dataset.filters = "sdf";
        }
        file_write("a.h5", &dataset);
        CU_ASSERT_STRING_EQUAL(described("a.h5", NULL).stored_type, formats[i / 2].name);
        assert_matches_hdf5("a.h5", NULL, SLUICE_F64, false);
        assert_matches_hdf5("a.h5", NULL, SLUICE_F32, false);
    }
}

/* Writes `bytes` as they are, whatever the type. */
static void write_unconverted(hid_t type, hsize_t count, const void *bytes) {
    hid_t file = file_create("a.h5");
    file_add(file, &(fixture){.type = type, .rank = 1, {count}, .unwritten = true});
    hid_t dataset = H5Dopen2(file, "/x", H5P_DEFAULT);
    CU_ASSERT(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, bytes) >= 0);
    H5Dclose(dataset);
    H5Fclose(file);
}

static void every_half_precision_value(void) {
    static uint16_t bits[1 << 16];
    for (size_t i = 0; i < COUNT(bits); i++)
        bits[i] = (uint16_t)i;
    write_unconverted(sixteen_bit_float(5, H5Tget_order(H5T_NATIVE_INT)), COUNT(bits), bits);
    CU_ASSERT_EQUAL(described("a.h5", NULL).type, SLUICE_F32);
    assert_matches_hdf5("a.h5", NULL, SLUICE_F32, false);
}

static void special_values_survive(void) {
    const double values[] = {NAN, INFINITY, -INFINITY, DBL_MAX, DBL_TRUE_MIN};
    file_write("a.h5", &(fixture){.type = H5T_IEEE_F64BE, .rank = 1, {5}, .values = values});
    assert_values("a.h5", NULL, values, COUNT(values));
}

static void h5py_booleans_are_numbers(void) {
    hid_t type = H5Tenum_create(H5T_NATIVE_INT8);
    H5Tenum_insert(type, "FALSE", &(int8_t){0});
    H5Tenum_insert(type, "TRUE", &(int8_t){1});
    write_unconverted(type, 3, (int8_t[]){1, 0, 1});
    CU_ASSERT_STRING_EQUAL(described("a.h5", NULL).stored_type, "bool");
    ASSERT_VALUES("a.h5", NULL, 1, 0, 1);
    assert_matches_hdf5("a.h5", NULL, SLUICE_U8, false);
}

static void arrays_of_integers(void) {
    const hid_t stored[] = {H5T_STD_U8LE, H5T_STD_I32LE, H5T_STD_I64BE, H5T_IEEE_F32LE};
    const sluice_type wanted[] = {SLUICE_U8, SLUICE_I32, SLUICE_I64};
    for (size_t i = 0; i < COUNT(stored); i++) {
        file_write("a.h5", &(fixture){.type = stored[i], .rank = 2, {20, 30}, .chunk = {7, 8}});
        for (size_t j = 0; j < COUNT(wanted); j++)
            assert_matches_hdf5("a.h5", NULL, wanted[j], false);
    }
    sluice_array *array = NULL;
    ASSERT_FAILS(open_named(shared_context(), "a.h5", NULL, SLUICE_C64, &array), SLUICE_ERROR_INPUT,
                 "only as a real type");
}

static void what_is_not_a_real_number_is_refused(void) {
    hid_t complex = H5Tcreate(H5T_COMPOUND, 16), record = H5Tcreate(H5T_COMPOUND, 8);
    H5Tinsert(complex, "r", 0, H5T_NATIVE_DOUBLE);
    H5Tinsert(complex, "i", 8, H5T_NATIVE_DOUBLE);
    H5Tinsert(record, "mass", 0, H5T_NATIVE_DOUBLE);
    const struct {
        hid_t type;
        const char *words;
    } refused[] = {
        {complex, "a.h5:/x holds complex values"},
        {record, "holds compound values"},
        {H5T_C_S1, "holds string values"},
        {H5Tvlen_create(H5T_NATIVE_INT), "holds variable-length values"},
    };
    for (size_t i = 0; i < COUNT(refused); i++) {
        file_write("a.h5", &(fixture){.type = refused[i].type, .rank = 1, {3}, .unwritten = true});
        ASSERT_REFUSED("a.h5", refused[i].words);
    }
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(every_format_in_every_layout), TEST_CASE(every_half_precision_value),
        TEST_CASE(special_values_survive),       TEST_CASE(h5py_booleans_are_numbers),
        TEST_CASE(arrays_of_integers),           TEST_CASE(what_is_not_a_real_number_is_refused),
    };
    enter_temporary_folder();
    return RUN_TESTS(cases);
}
