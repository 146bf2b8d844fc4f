/* Names a dataset's type, and finds the plain number format that it is, if any. */
#include "inspect.h"
#include "text.h"

#include <stdio.h>

static hid_t half_type(void) {
    hid_t half = H5Tcopy(H5T_NATIVE_FLOAT);
    H5Tset_fields(half, 15, 10, 5, 0, 10);
    H5Tset_precision(half, 16);
    H5Tset_size(half, 2);
    H5Tset_ebias(half, 15);
    return half;
}

static void inspect_number(inspection *found, hid_t type) {
    SCOPED_ID half = half_type();
    const struct {
        number_kind kind;
        hid_t type;
        const char *name;
    } known[] = {
        {NUMBER_F64, H5T_NATIVE_DOUBLE, "f64"},
        {NUMBER_F32, H5T_NATIVE_FLOAT, "f32"},
        {NUMBER_F16, half, "f16"},
        {NUMBER_I8, H5T_NATIVE_INT8, "i8"},
        {NUMBER_I16, H5T_NATIVE_INT16, "i16"},
        {NUMBER_I32, H5T_NATIVE_INT32, "i32"},
        {NUMBER_I64, H5T_NATIVE_INT64, "i64"},
        {NUMBER_U8, H5T_NATIVE_UINT8, "u8"},
        {NUMBER_U16, H5T_NATIVE_UINT16, "u16"},
        {NUMBER_U32, H5T_NATIVE_UINT32, "u32"},
        {NUMBER_U64, H5T_NATIVE_UINT64, "u64"},
        {NUMBER_LONG_DOUBLE, H5T_NATIVE_LDOUBLE, "long double"},
    };
    int64_t size = (int64_t)H5Tget_size(type);
    H5T_order_t order = H5Tget_order(type), native_order = H5Tget_order(H5T_NATIVE_INT);
    SCOPED_ID reordered = H5Tcopy(type);
    if (size <= 8 && (order == H5T_ORDER_LE || order == H5T_ORDER_BE))
        H5Tset_order(reordered, native_order);

    found->format = (number_format){.size = size, .swapped = size > 1 && order != native_order};
    for (size_t i = 0; i < sizeof known / sizeof known[0] && !found->format.kind; i++)
        if (H5Tequal(reordered, known[i].type) > 0) {
            found->format.kind = known[i].kind;
            APPEND(found->info.stored_type, "%s", known[i].name);
        }
    if (found->format.kind == NUMBER_OTHER)
        APPEND(found->info.stored_type, "%zu-bit %s", H5Tget_precision(type),
               H5Tget_class(type) == H5T_FLOAT ? "float" : "integer");
    if (size > 1 && order == H5T_ORDER_BE)
        APPEND(found->info.stored_type, " big-endian");
    if (found->format.kind == NUMBER_F32 || found->format.kind == NUMBER_F16)
        found->info.type = SLUICE_F32;
    /* HDF5 trusts these fields when it converts. */
    if (size > 32 || H5Tget_offset(type) + (int64_t)H5Tget_precision(type) > 8 * size)
        REFUSE(found, "has a damaged number type; copy or write the file again");
}

static bool has_two_members(hid_t type, const char *first, const char *second) {
    return H5Tget_nmembers(type) == 2 && H5Tget_member_index(type, first) >= 0 &&
           H5Tget_member_index(type, second) >= 0;
}

static bool is_number(H5T_class_t class) {
    return class == H5T_INTEGER || class == H5T_FLOAT;
}

static bool is_pair_of_numbers(hid_t type, const complex_names *names) {
    return H5Tget_class(type) == H5T_COMPOUND &&
           has_two_members(type, names->real, names->imaginary) &&
           is_number(H5Tget_member_class(type, 0)) && is_number(H5Tget_member_class(type, 1));
}

/* `is_plain`: an element is two of `part` and nothing else, the real one first. */
static void inspect_complex(inspection *found, hid_t type, hid_t part, bool is_plain) {
    APPEND(found->info.stored_type, "complex ");
    inspect_number(found, part);
    found->format.is_complex = true;
    found->format.size = (int64_t)H5Tget_size(type);
    if (!is_plain)
        found->format.kind = NUMBER_OTHER;
    if (!found->info.options.allow_complex)
        RULE_OUT(found, "holds complex values, not real numbers; save the real and imaginary "
                        "parts as two arrays");
    found->info.type = found->info.type == SLUICE_F32 ? SLUICE_C64 : SLUICE_C128;
}

static void inspect_pair(inspection *found, hid_t type, const complex_names *names) {
    SCOPED_ID first = H5Tget_member_type(type, 0), second = H5Tget_member_type(type, 1);
    hid_t part = H5Tget_size(first) >= H5Tget_size(second) ? first : second;
    SCOPED_ID plain = hdf5_complex_of(part, names);
    found->members = names;
    inspect_complex(found, type, part, H5Tequal(type, plain) > 0);
}

static const char *other_type_name(hid_t type) {
    switch (H5Tget_class(type)) {
    case H5T_STRING:
        return "string";
    case H5T_COMPOUND:
        return "compound";
    case H5T_ENUM:
        return "enum";
    case H5T_REFERENCE:
        return "reference";
    case H5T_VLEN:
        return "variable-length";
    case H5T_ARRAY:
        return "array";
    case H5T_BITFIELD:
        return "bit field";
    default:
        return "opaque";
    }
}

void inspect_type(inspection *found) {
    static const complex_names matlab_names = {"real", "imag"};
    SCOPED_ID type = H5Dget_type(found->object);
    H5T_class_t class = H5Tget_class(type);
    if (is_number(class)) {
        inspect_number(found, type);
    } else if (is_pair_of_numbers(type, &h5py_complex_names)) {
        inspect_pair(found, type, &h5py_complex_names);
    } else if (is_pair_of_numbers(type, &matlab_names)) {
        inspect_pair(found, type, &matlab_names);
#if H5_VERSION_GE(2, 0, 0)
    } else if (class == H5T_COMPLEX) {
        SCOPED_ID part = H5Tget_super(type);
        found->members = &h5py_complex_names;
        inspect_complex(found, type, part, true);
#endif
    } else if (class == H5T_ENUM && has_two_members(type, "FALSE", "TRUE")) {
        SCOPED_ID base = H5Tget_super(type);
        inspect_number(found, base);
        snprintf(found->info.stored_type, sizeof found->info.stored_type, "bool");
    } else {
        const char *name = other_type_name(type);
        APPEND(found->info.stored_type, "%s", name);
        RULE_OUT(found, "holds %s values, not real numbers; save them as integers or floats", name);
    }
}
