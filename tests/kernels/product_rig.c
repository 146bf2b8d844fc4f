#include "product_rig.h"

#include "harness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    bool single;
    int64_t row_step, column_step, leading, count;
    char *host;
    char *passed; /* what the call gets: `host`, or a copy in the kind of memory that is wanted */
} matrix;

static size_t bytes_of(const matrix *x) {
    return (size_t)x->count * (x->single ? sizeof(float) : sizeof(double));
}

static double get(const matrix *x, int64_t at) {
    return x->single ? ((float *)x->host)[at] : ((double *)x->host)[at];
}

static matrix matrix_new(int64_t rows, int64_t columns, bool by_rows, int variant, bool nan,
                         uint64_t *seed) {
    int64_t length = by_rows ? columns : rows;
    matrix x = {.single = variant & SINGLE,
                .leading = (length > 0 ? length : 1) + (variant & GAPS ? 3 : 0)};
    x.row_step = by_rows ? x.leading : 1;
    x.column_step = by_rows ? 1 : x.leading;
    x.count = x.leading * (by_rows ? rows : columns) + 1;
    x.passed = x.host = calloc(bytes_of(&x), 1);
    for (int64_t at = 0; at < x.count; at++) {
        double value = nan && at % x.leading < length && at + 1 < x.count
                           ? NAN
                           : (double)random_below(seed, 9) - 4;
        if (x.single)
            ((float *)x.host)[at] = (float)value;
        else
            ((double *)x.host)[at] = value;
    }
    return x;
}

static double *expected_c(const product_case *p, const matrix *a, const matrix *b,
                          const matrix *c) {
    double *expected = calloc((size_t)c->count, sizeof(double));
    for (int64_t at = 0; at < c->count; at++)
        expected[at] = get(c, at);
    for (int64_t i = 0; i < p->m; i++) {
        for (int64_t j = 0; j < p->n; j++) {
            double sum = 0;
            for (int64_t l = 0; l < p->k && p->alpha != 0; l++)
                sum += get(a, i * a->row_step + l * a->column_step) *
                       get(b, l * b->row_step + j * b->column_step);
            double *element = &expected[i * c->row_step + j * c->column_step];
            *element = p->alpha * sum + (p->beta == 0 ? 0 : p->beta * *element);
        }
    }
    return expected;
}

static sluice_status multiply(sluice_context *context, const product_case *p, int variant,
                              const matrix *x) {
    sluice_layout layout = variant & ROW_MAJOR ? SLUICE_ROW_MAJOR : SLUICE_COL_MAJOR;
    sluice_transpose trans_a = variant & TRANS_A ? SLUICE_TRANS : SLUICE_NO_TRANS;
    sluice_transpose trans_b = variant & TRANS_B ? SLUICE_CONJ_TRANS : SLUICE_NO_TRANS;
    if (variant & SINGLE)
        return sluice_sgemm(context, layout, trans_a, trans_b, p->m, p->n, p->k, (float)p->alpha,
                            (float *)x[0].passed, x[0].leading, (float *)x[1].passed, x[1].leading,
                            (float)p->beta, (float *)x[2].passed, x[2].leading);
    return sluice_dgemm(context, layout, trans_a, trans_b, p->m, p->n, p->k, p->alpha,
                        (double *)x[0].passed, x[0].leading, (double *)x[1].passed, x[1].leading,
                        p->beta, (double *)x[2].passed, x[2].leading);
}

sluice_status check_product(sluice_context *context, const product_case *wanted, int variant) {
    static _Atomic uint64_t calls;
    const product_case *p = wanted;
    uint64_t seed = ++calls;
    bool row_major = variant & ROW_MAJOR;
    matrix x[] = {
        matrix_new(p->m, p->k, row_major == !(variant & TRANS_A), variant, p->nan_in_a, &seed),
        matrix_new(p->k, p->n, row_major == !(variant & TRANS_B), variant, false, &seed),
        matrix_new(p->m, p->n, row_major, variant, p->nan_in_c, &seed)};
    double *expected = expected_c(p, &x[0], &x[1], &x[2]);
    for (int i = 0; i < 3; i++)
        x[i].passed = memory_place(context, x[i].host, bytes_of(&x[i]), p->memory[i]);
    sluice_status status = multiply(context, p, variant, x);
    for (int i = 0; i < 3; i++)
        memory_bring_back(context, x[i].host, x[i].passed, bytes_of(&x[i]), p->memory[i]);
    for (int64_t at = 0; at < x[2].count && status == SLUICE_OK; at++)
        if (get(&x[2], at) != expected[at])
            status = sluice_fail(SLUICE_ERROR_DEVICE,
                                 "%lld x %lld x %lld, variant %d: element %lld is %g, not %g",
                                 (long long)p->m, (long long)p->n, (long long)p->k, variant,
                                 (long long)at, get(&x[2], at), expected[at]);
    for (int i = 0; i < 3; i++)
        free(x[i].host);
    free(expected);
    return status;
}
