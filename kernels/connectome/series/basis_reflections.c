#include "basis_reflections.h"

#include <executor.h>
#include <math.h>
#include <out_of_memory.h>
#include <sizes.h>
#include <stdlib.h>
#include <string.h>

sluice_status vector_set_create(int64_t count, int64_t length, vector_set *set) {
    *set = (vector_set){calloc(most(count, 1), most(length, 1) * sizeof(double)), count, length};
    return set->values ? SLUICE_OK : out_of_memory();
}

WITH_WIDE_VECTORS static double dot(const double *first, const double *second, int64_t length) {
    double sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(16)
    for (int64_t i = 0; i < length; i++)
        sum += first[i] * second[i];
    return sum;
}

double vector_dot(const double *first, const double *second, int64_t length) {
    return dot(first, second, length);
}

/* x = (I - y y') x */
WITH_WIDE_VECTORS static void reflect_one(const double *y, double *x, int64_t length) {
    double along = dot(y, x, length);
#pragma omp simd
    for (int64_t i = 0; i < length; i++)
        x[i] -= along * y[i];
}

/* Applies the reflection before `done` to the vectors from there on, and finds the one with the
 * most that is left. */
static double *longest_remainder(const vector_set *set, int64_t done, double *norm) {
    double *longest = NULL, largest = 0;
    for (int64_t i = done; i < set->count; i++) {
        double *x = vector_at(set, i);
        if (done > 0)
            reflect_one(vector_at(set, done - 1) + done - 1, x + done - 1, set->length - done + 1);
        double square = dot(x + done, x + done, set->length - done);
        if (square > largest) {
            largest = square;
            longest = x;
        }
    }
    *norm = sqrt(largest);
    return longest;
}

void make_reflections(vector_set *set, double tolerance) {
    int64_t done = 0;
    for (; done < least(set->count, set->length); done++) {
        double norm, *pivot = longest_remainder(set, done, &norm), *y = vector_at(set, done);
        if (!pivot || norm <= tolerance)
            break;
        double scale = 1 / sqrt(norm * (norm + fabs(pivot[done])));
        pivot[done] += copysign(norm, pivot[done]);
        for (int64_t i = done; i < set->length; i++) {
            double value = pivot[i];
            pivot[i] = y[i];
            y[i] = scale * value;
        }
        memset(y, 0, done * sizeof *y);
    }
    set->count = done;
}

/* Q = I - Y inverse(U) Y', where U is what lies above the diagonal of Y'Y, with ones on it. */
sluice_status reflect(sluice_context *context, const vector_set *reflections,
                      sluice_transpose trans, sluice_layout layout, double *b, int64_t columns) {
    int64_t count = reflections->count, length = reflections->length;
    if (count == 0 || columns == 0)
        return SLUICE_OK;
    vector_set room;
    SLUICE_TRY(vector_set_create(count, count + columns, &room));
    double *y = reflections->values, *u = room.values, *w = u + count * count;
    bool by_rows = layout == SLUICE_ROW_MAJOR;
    sluice_transpose y_plain = by_rows ? SLUICE_TRANS : SLUICE_NO_TRANS;
    sluice_transpose y_turned = by_rows ? SLUICE_NO_TRANS : SLUICE_TRANS;
    int64_t ldb = by_rows ? columns : length, ldw = by_rows ? columns : count;
    sluice_status status = sluice_dsyrk(context, layout, SLUICE_UPPER, y_turned, count, length, 1,
                                        y, length, 0, u, count);
    if (status == SLUICE_OK)
        status = sluice_dgemm(context, layout, y_turned, SLUICE_NO_TRANS, count, columns, length, 1,
                              y, length, b, ldb, 0, w, ldw);
    if (status == SLUICE_OK)
        status = sluice_dtrsm(context, layout, SLUICE_LEFT, SLUICE_UPPER, trans, SLUICE_UNIT, count,
                              columns, 1, u, count, w, ldw);
    if (status == SLUICE_OK)
        status = sluice_dgemm(context, layout, y_plain, SLUICE_NO_TRANS, length, columns, count, -1,
                              y, length, w, ldw, 1, b, ldb);
    free(room.values);
    return status;
}
