/* Stored numbers to an array's type, without HDF5 and so without its lock. */
#ifndef DATASETS_CONVERT_H
#define DATASETS_CONVERT_H

#include <sluice/store.h>

typedef enum {
    NUMBER_OTHER, /* only HDF5 can convert it */
    NUMBER_I8,
    NUMBER_I16,
    NUMBER_I32,
    NUMBER_I64,
    NUMBER_U8,
    NUMBER_U16,
    NUMBER_U32,
    NUMBER_U64,
    NUMBER_F16,
    NUMBER_F32,
    NUMBER_F64,
    NUMBER_LONG_DOUBLE
} number_kind;

typedef struct {
    number_kind kind;
    int64_t size;    /* of an element */
    bool swapped;    /* in the other byte order than this machine's */
    bool is_complex; /* an element is two such numbers, the real part first */
} number_format;

#define MAX_MISSING_VALUES 8

/* value = stored * scale + offset, or NaN where the stored number is one of `missing`. */
typedef struct {
    bool as_unsigned, scaled;
    double scale, offset;
    int missing_count;
    double missing[MAX_MISSING_VALUES];
} packing;

static inline bool packing_changes_values(const packing *packed) {
    return packed->as_unsigned || packed->scaled || packed->missing_count > 0;
}

static inline bool is_signed_integer(number_kind kind) {
    return kind >= NUMBER_I8 && kind <= NUMBER_I64;
}

static inline sluice_type part_type(sluice_type type) {
    return type == SLUICE_C64 ? SLUICE_F32 : type == SLUICE_C128 ? SLUICE_F64 : type;
}

/* Unless it is a plain copy, `to` is no integer and `from` is not NUMBER_OTHER. */
typedef struct {
    number_format from;
    packing packed;
    sluice_type to;
    bool plain_copy;
} conversion;

/* Fills the request's box from stored numbers at `from`, whose last axis has stride 1. */
void convert_box(const conversion *how, int rank, const sluice_store_request *request,
                 const void *from, const int64_t *from_strides);

#endif
