#include "dense.h"

#include "harness.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MARKER = 0xA5 };

double epsilon_of(sluice_type type) {
    return type == SLUICE_F32 || type == SLUICE_C64 ? FLT_EPSILON : DBL_EPSILON;
}

static dense dense_new(sluice_type type, int64_t rows, int64_t columns, bool by_rows, int64_t gap) {
    int64_t length = by_rows ? columns : rows;
    dense x = {type, by_rows, rows, columns, (length > 0 ? length : 1) + gap};
    x.bytes = (size_t)((x.leading * (by_rows ? rows : columns) + 1) * sluice_type_size(type));
    x.data = memset(malloc(x.bytes), MARKER, x.bytes);
    return x;
}

static double uniform(uint64_t *seed) {
    return (double)random_below(seed, 1 << 20) / (1 << 19) - 1;
}

dense dense_random(sluice_type type, int64_t rows, int64_t columns, bool by_rows, int64_t gap,
                   uint64_t *seed) {
    dense x = dense_new(type, rows, columns, by_rows, gap);
    FOR_ELEMENTS (i, j, x) {
        double real = uniform(seed);
        dense_set(x, i, j, real + uniform(seed) * I);
    }
    return x;
}

dense dense_unset(int64_t rows, int64_t columns, bool by_rows) {
    size_t bytes = (size_t)(rows * columns) * sizeof(double);
    return (dense){SLUICE_F64, by_rows,      rows, columns, by_rows ? columns : rows,
                   bytes,      malloc(bytes)};
}

dense dense_clone(dense x) {
    x.data = memcpy(malloc(x.bytes), x.data, x.bytes);
    return x;
}

static void *address_of(dense x, int64_t row, int64_t column) {
    return x.data + (x.by_rows ? row * x.leading + column : row + column * x.leading) *
                        sluice_type_size(x.type);
}

number dense_get(dense x, int64_t row, int64_t column) {
    const void *at = address_of(x, row, column);
    return x.type == SLUICE_F32   ? *(const float *)at
           : x.type == SLUICE_F64 ? *(const double *)at
           : x.type == SLUICE_C64 ? *(const float complex *)at
                                  : *(const number *)at;
}

void dense_set(dense x, int64_t row, int64_t column, number value) {
    void *at = address_of(x, row, column);
    if (x.type == SLUICE_F32)
        *(float *)at = (float)creal(value);
    else if (x.type == SLUICE_F64)
        *(double *)at = creal(value);
    else if (x.type == SLUICE_C64)
        *(float complex *)at = (float complex)value;
    else
        *(number *)at = value;
}

dense dense_zeros(int64_t rows, int64_t columns) {
    dense x = dense_new(SLUICE_C128, rows, columns, true, 0);
    memset(x.data, 0, x.bytes);
    return x;
}

dense dense_op(dense x, sluice_transpose trans) {
    bool plain = trans == SLUICE_NO_TRANS;
    dense result = dense_zeros(plain ? x.rows : x.columns, plain ? x.columns : x.rows);
    FOR_ELEMENTS (i, j, result) {
        number value = plain ? dense_get(x, i, j) : dense_get(x, j, i);
        dense_set(result, i, j, trans == SLUICE_CONJ_TRANS ? conj(value) : value);
    }
    return result;
}

dense dense_turned(dense x, sluice_transpose trans) {
    dense result = dense_op(x, trans);
    free(x.data);
    return result;
}

dense dense_product(dense a, dense b) {
    dense result = dense_zeros(a.rows, b.columns);
    dense right = dense_op(b, SLUICE_NO_TRANS);
    FOR_ELEMENTS (i, l, a) {
        number factor = dense_get(a, i, l);
        number *sums = address_of(result, i, 0);
        const number *terms = address_of(right, l, 0);
        for (int64_t j = 0; j < b.columns; j++)
            sums[j] += factor * terms[j];
    }
    free(right.data);
    return result;
}

static double norm_of_difference(dense a, const dense *b) {
    double norm = 0;
    for (int64_t j = 0; j < a.columns && !isnan(norm); j++) {
        double sum = 0;
        for (int64_t i = 0; i < a.rows; i++)
            sum += cabs(dense_get(a, i, j) - (b ? dense_get(*b, i, j) : 0));
        norm = sum <= norm ? norm : sum;
    }
    return norm;
}

double dense_norm(dense x) {
    return norm_of_difference(x, NULL);
}

double dense_distance(dense a, dense b) {
    return norm_of_difference(a, &b);
}

bool dense_gaps_are_intact(dense x) {
    int64_t size = sluice_type_size(x.type);
    int64_t length = x.by_rows ? x.columns : x.rows;
    for (int64_t at = 0; at < (int64_t)x.bytes; at += size)
        if ((at / size % x.leading >= length || at + size == (int64_t)x.bytes) &&
            (unsigned char)x.data[at] != MARKER)
            return false;
    return true;
}

sluice_array *dense_wrap(sluice_context *context, dense x) {
    sluice_array *array = NULL;
    int64_t strides[] = {x.by_rows ? x.leading : 1, x.by_rows ? 1 : x.leading};
    ASSERT_OK(sluice_array_wrap(context, &(sluice_extent){x.type, 2, {x.rows, x.columns}}, x.data,
                                strides, SLUICE_READ_WRITE, &array));
    return array;
}
