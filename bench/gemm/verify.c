#include "verify.h"

#include "data.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_BAND_ROWS = 1024 };

typedef struct {
    bool transposed;
    const row_sums *vectors;
    row_sums *sums;
} projection;

static inline void add_element(row_sums *sums, double element, const row_sums *vectors) {
    for (int probe = 0; probe < PROBE_COUNT; probe++)
        sums->along[probe] += element * vectors->along[probe];
    sums->squares += element * element;
    sums->weighted += fabs(element) * vectors->weighted;
}

/* Threads take bands of rows, and walk each in the order of its memory. */
static void project_tile(const sluice_tile *tile, void *self) {
    const projection *work = self;
    int down = work->transposed, across = !work->transposed;
    int64_t rows = tile->shape[down], row_stride = tile->strides[down];
    int64_t columns = tile->shape[across], column_stride = tile->strides[across];
    const double *elements = tile->data;
    const row_sums *vectors = work->vectors + tile->origin[across];
    row_sums *sums = work->sums + tile->origin[down];
    int64_t band = least(MAX_BAND_ROWS, (rows - 1) / omp_get_max_threads() + 1);
#pragma omp parallel for schedule(dynamic)
    for (int64_t first = 0; first < rows; first += band) {
        int64_t end = least(first + band, rows);
        if (column_stride == 1)
            for (int64_t row = first; row < end; row++) {
                row_sums running = sums[row];
                for (int64_t column = 0; column < columns; column++)
                    add_element(&running, elements[row * row_stride + column], &vectors[column]);
                sums[row] = running;
            }
        else
            for (int64_t column = 0; column < columns; column++)
                for (int64_t row = first; row < end; row++)
                    add_element(&sums[row], elements[row * row_stride + column * column_stride],
                                &vectors[column]);
    }
}

static sluice_status project(const matrix *source, bool transposed, const row_sums *vectors,
                             row_sums *sums) {
    memset(sums, 0, source->extent.shape[transposed] * sizeof *sums);
    return matrix_visit(source, project_tile, &(projection){transposed, vectors, sums});
}

static double total_squares(const row_sums *sums, int64_t count) {
    double total = 0;
    for (int64_t i = 0; i < count; i++)
        total += sums[i].squares;
    return total;
}

static sluice_status require_finite(const row_sums *sums, int64_t count, const char *name) {
    if (isfinite(total_squares(sums, count)))
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "%s has NaNs, infinities or huge values, so the product cannot be verified; "
                       "give its shape to --size instead",
                       name);
}

static sluice_status project_product(verifier *check, const matrix *a, const matrix *b,
                                     row_sums *of_b) {
    const gemm_shape *shape = &check->shape;
    fill_random((double *)check->probes, shape->n * (int64_t)(sizeof(row_sums) / sizeof(double)),
                UNIFORM_DATA, (uint64_t)time(NULL));
    SLUICE_TRY(project(b, shape->transposed[B], check->probes, of_b));
    /* Each element of A weighs as much as its row of B, so no far larger one hides an error. */
    for (int64_t row = 0; row < shape->k; row++)
        of_b[row].weighted = sqrt(of_b[row].squares);
    SLUICE_TRY(project(a, shape->transposed[A], of_b, check->product));
    for (int64_t row = 0; row < shape->m; row++)
        check->product[row].squares = check->product[row].weighted * check->product[row].weighted;
    return require_finite(check->product, shape->m, "A or B");
}

sluice_status verifier_create(const gemm_shape *shape, const matrix *a, const matrix *b,
                              verifier *check) {
    *check = (verifier){.shape = *shape,
                        .probes = calloc(shape->n, sizeof(row_sums)),
                        .product = calloc(shape->m, sizeof(row_sums)),
                        .before = calloc(shape->m, sizeof(row_sums)),
                        .after = calloc(shape->m, sizeof(row_sums))};
    row_sums *of_b = calloc(shape->k, sizeof(row_sums));
    sluice_status status =
        of_b && check->probes && check->product && check->before && check->after
            ? project_product(check, a, b, of_b)
            : sluice_fail(SLUICE_ERROR_MEMORY, "no memory for the vectors that verify a product");
    free(of_b);
    return status;
}

void verifier_destroy(verifier *check) {
    free(check->probes);
    free(check->product);
    free(check->before);
    free(check->after);
    *check = (verifier){0};
}

sluice_status verifier_start_from(verifier *check, const matrix *c) {
    SLUICE_TRY(project(c, false, check->probes, check->before));
    return require_finite(check->before, check->shape.m, "C");
}

sluice_status verifier_check(verifier *check, const matrix *c, int64_t calls, double *error) {
    const gemm_shape *shape = &check->shape;
    SLUICE_TRY(project(c, false, check->probes, check->after));
    /* The product sums k terms, and the check n and k more, each in any order. */
    double tolerance = 4 * DBL_EPSILON * (double)(shape->k + shape->n + calls);
    for (int64_t row = 0; row < shape->m; row++) {
        const row_sums *before = &check->before[row], *product = &check->product[row];
        double size = sqrt(before->squares) + (double)calls * product->weighted + DBL_MIN;
        for (int probe = 0; probe < PROBE_COUNT; probe++) {
            double expected = before->along[probe] + (double)calls * product->along[probe];
            double relative = fabs(check->after[row].along[probe] - expected) / size;
            if (!(relative <= tolerance))
                return sluice_fail(SLUICE_ERROR_DEVICE,
                                   "the product is wrong: row %" PRId64 " is off by %.1e of its "
                                   "size, and rounding explains %.1e",
                                   row, relative, tolerance);
            *error = fmax(*error, relative);
        }
    }
    return SLUICE_OK;
}

void verifier_advance(verifier *check) {
    memcpy(check->before, check->after, check->shape.m * sizeof(row_sums));
}
