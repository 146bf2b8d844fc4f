#include "convert.h"

#include "boxes.h"

#include <math.h>
#include <string.h>

/* Each step is a simple loop over a batch that stays in the first-level cache. */
enum { BATCH = 512 };

typedef union {
    uint16_t two[BATCH];
    uint32_t four[BATCH];
    uint64_t eight[BATCH];
} swap_buffer;

static void swap_bytes(swap_buffer *to, const void *from, int64_t size, int64_t count) {
    if (size == 2)
        for (int64_t i = 0; i < count; i++)
            to->two[i] = __builtin_bswap16(((const uint16_t *)from)[i]);
    else if (size == 4)
        for (int64_t i = 0; i < count; i++)
            to->four[i] = __builtin_bswap32(((const uint32_t *)from)[i]);
    else
        for (int64_t i = 0; i < count; i++)
            to->eight[i] = __builtin_bswap64(((const uint64_t *)from)[i]);
}

static float half_to_float(uint16_t half) {
    union {
        uint32_t bits;
        float value;
    } normal, result;
    uint32_t magnitude = half & 0x7fffU;
    uint32_t rebias = magnitude >= 0x7c00U ? 255 - 31 : 127 - 15;
    normal.bits = (magnitude << 13) + (rebias << 23);
    result.value = magnitude < 0x400U ? (float)(int32_t)magnitude * 0x1p-24f : normal.value;
    result.bits |= (half & 0x8000U) << 16;
    return result.value;
}

#define WIDEN(type)                                                                                \
    for (int64_t i = 0; i < count; i++)                                                            \
        to[i] = (double)((const type *)from)[i];                                                   \
    break

static void widen(double *restrict to, const void *restrict from, number_kind kind, int64_t count) {
    switch (kind) {
    case NUMBER_I8:
        WIDEN(int8_t);
    case NUMBER_I16:
        WIDEN(int16_t);
    case NUMBER_I32:
        WIDEN(int32_t);
    case NUMBER_I64:
        WIDEN(int64_t);
    case NUMBER_U8:
        WIDEN(uint8_t);
    case NUMBER_U16:
        WIDEN(uint16_t);
    case NUMBER_U32:
        WIDEN(uint32_t);
    case NUMBER_U64:
        WIDEN(uint64_t);
    case NUMBER_F32:
        WIDEN(float);
    case NUMBER_LONG_DOUBLE:
        WIDEN(long double);
    case NUMBER_F16:
        for (int64_t i = 0; i < count; i++)
            to[i] = half_to_float(((const uint16_t *)from)[i]);
        break;
    default:
        memcpy(to, from, count * sizeof(double));
    }
}

static void unpack(const conversion *how, double *values, int64_t count) {
    const packing *packed = &how->packed;
    if (packed->as_unsigned) {
        double wrap = ldexp(1, (int)(8 * how->from.size));
        for (int64_t i = 0; i < count; i++)
            values[i] += values[i] < 0 ? wrap : 0;
    }
    for (int m = 0; m < packed->missing_count; m++) {
        double missing = packed->missing[m];
        for (int64_t i = 0; i < count; i++)
            values[i] = values[i] == missing ? NAN : values[i];
    }
    if (packed->scaled) {
        double scale = packed->scale, offset = packed->offset;
        for (int64_t i = 0; i < count; i++)
            values[i] = values[i] * scale + offset;
    }
}

static void convert_batch(const conversion *how, void *to, const void *from, int64_t count) {
    swap_buffer swapped;
    double wide[BATCH];
    int parts = how->from.is_complex ? 2 : 1;
    sluice_type type = part_type(how->to);
    count *= parts;
    if (how->from.swapped) {
        swap_bytes(&swapped, from, how->from.size / parts, count);
        from = &swapped;
    }
    double *values = type == SLUICE_F64 ? to : wide;
    widen(values, from, how->from.kind, count);
    unpack(how, values, count);
    if (type == SLUICE_F32)
        for (int64_t i = 0; i < count; i++)
            ((float *)to)[i] = (float)values[i];
}

void convert_box(const conversion *how, int rank, const sluice_store_request *request,
                 const void *from, const int64_t *from_strides) {
    sluice_extent part = {.type = how->to, .rank = rank};
    box_shape(rank, &request->box, part.shape);
    if (how->plain_copy) {
        sluice_copy_strided(&part, request->data, request->strides, from, from_strides);
        return;
    }
    /* Rows that follow each other on both sides make one run. */
    int outer = rank - 1;
    int64_t run = part.shape[outer];
    while (outer > 0 && request->strides[outer - 1] == run && from_strides[outer - 1] == run)
        run *= part.shape[--outer];

    const int64_t *first = request->box.lo;
    int64_t to_size = sluice_type_size(how->to), batch = how->from.is_complex ? BATCH / 2 : BATCH;
    for (grid_walk walk = index_walk_start(outer, &request->box); !walk.done;
         grid_walk_next(&walk)) {
        int64_t to_at = index_offset(outer, walk.corner, first, request->strides);
        int64_t from_at = index_offset(outer, walk.corner, first, from_strides);
        for (int64_t done = 0; done < run; done += batch)
            convert_batch(how, (char *)request->data + (to_at + done) * to_size,
                          (const char *)from + (from_at + done) * how->from.size,
                          least(batch, run - done));
    }
}
