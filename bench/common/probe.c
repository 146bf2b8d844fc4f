#include "probe.h"

#include "random.h"
#include "runner.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { PROBE_SEED = 1000, PROBE_PARTS = 3 };

sluice_status probe_create(int64_t length, probe *made) {
    double *values = calloc(PROBE_PARTS * length, sizeof *values);
    *made = (probe){.length = length, .re = values};
    if (!values) {
        sluice_fail(SLUICE_ERROR_MEMORY, "no memory for the vectors that verify a result");
        return SLUICE_ERROR_MEMORY;
    }
    made->im = values + length;
    made->squares = values + 2 * length;
    return SLUICE_OK;
}

void probe_destroy(probe *vector) {
    free(vector->re);
    *vector = (probe){0};
}

static void add_probe(probe *sum, const probe *term) {
    for (int64_t i = 0; i < PROBE_PARTS * sum->length; i++)
        sum->re[i] += term->re[i];
}

/* Part of a line. It gathers into the line's own element of the result, or scatters from that of
 * the vector. */
typedef struct {
    const generated *matrix;
    int64_t line, first, end;
    bool gathers;
    double im_factor; /* -1 conjugates */
} segment;

#define SPECIALISED static inline __attribute__((always_inline))

SPECIALISED double number_at(const void *line, int64_t place, bool single) {
    return single ? ((const float *)line)[place] : ((const double *)line)[place];
}

SPECIALISED void apply_typed_segment(const segment *part, const probe *in, probe *out, bool single,
                                     bool has_im) {
    const generated *matrix = part->matrix;
    const int64_t own = part->line, parts = has_im ? 2 : 1, first = part->first, end = part->end;
    const char *line = (char *)matrix->data + own * matrix->leading * parts * (single ? 4 : 8);
    const double im_factor = part->im_factor;
    const double *in_re = in->re, *in_im = in->im, *in_squares = in->squares;
    double *out_re = out->re, *out_im = out->im, *out_squares = out->squares;
    if (part->gathers) {
        double re = 0, im = 0, squares = 0;
#pragma omp simd reduction(+ : re, im, squares)
        for (int64_t i = first; i < end; i++) {
            double a = number_at(line, parts * i, single);
            double b = has_im ? im_factor * number_at(line, 2 * i + 1, single) : 0;
            re += has_im ? a * in_re[i] - b * in_im[i] : a * in_re[i];
            im += has_im ? a * in_im[i] + b * in_re[i] : a * in_im[i];
            squares += (a * a + b * b) * in_squares[i];
        }
        out_re[own] += re;
        out_im[own] += im;
        out_squares[own] += squares;
        return;
    }
    const double re = in_re[own], im = in_im[own], squares = in_squares[own];
#pragma omp simd
    for (int64_t i = first; i < end; i++) {
        double a = number_at(line, parts * i, single);
        double b = has_im ? im_factor * number_at(line, 2 * i + 1, single) : 0;
        out_re[i] += has_im ? a * re - b * im : a * re;
        out_im[i] += has_im ? a * im + b * re : a * im;
        out_squares[i] += (a * a + b * b) * squares;
    }
}

static void apply_segment(const segment *part, const probe *in, probe *out) {
    if (part->matrix->type == SLUICE_F32)
        apply_typed_segment(part, in, out, true, false);
    else if (part->matrix->type == SLUICE_F64)
        apply_typed_segment(part, in, out, false, false);
    else if (part->matrix->type == SLUICE_C64)
        apply_typed_segment(part, in, out, true, true);
    else
        apply_typed_segment(part, in, out, false, true);
}

static bool is_transposed(const factor *by) {
    return by->trans == SLUICE_TRANS || by->trans == SLUICE_CONJ_TRANS;
}

static void apply_line(const factor *by, int64_t line, const probe *in, probe *out) {
    const generated *matrix = by->matrix;
    segment part = {.matrix = matrix,
                    .line = line,
                    .end = line_length(matrix),
                    .gathers = matrix->row_major != is_transposed(by),
                    .im_factor = by->trans == SLUICE_CONJ_TRANS ? -1 : 1};
    if (by->form == WHOLE) {
        apply_segment(&part, in, out);
        return;
    }
    segment diagonal = {matrix,   line, line,
                        line + 1, true, by->form == HERMITIAN ? 0 : part.im_factor};
    if (by->form == UNIT_TRIANGULAR) {
        out->re[line] += in->re[line];
        out->im[line] += in->im[line];
        out->squares[line] += in->squares[line];
    } else {
        apply_segment(&diagonal, in, out);
    }
    if (starts_at_diagonal(matrix, by->triangle))
        part.first = line + 1;
    else
        part.end = line;
    apply_segment(&part, in, out);
    if (by->form == SYMMETRIC || by->form == HERMITIAN) {
        part.gathers = !part.gathers;
        part.im_factor *= by->form == HERMITIAN ? -1 : 1;
        apply_segment(&part, in, out);
    }
}

/* Each thread sums its lines into a vector of its own. */
static sluice_status apply_matrix(const factor *by, probe *vector) {
    probe result;
    SLUICE_TRY(probe_create(vector->length, &result));
    bool failed = false;
#pragma omp parallel reduction(|| : failed) if (is_worth_threads(by->matrix))
    {
        probe own;
        failed = probe_create(vector->length, &own) != SLUICE_OK;
#pragma omp for schedule(dynamic, 32) nowait
        for (int64_t line = 0; line < line_count(by->matrix); line++)
            if (!failed)
                apply_line(by, line, vector, &own);
#pragma omp critical
        if (!failed)
            add_probe(&result, &own);
        probe_destroy(&own);
    }
    probe_destroy(vector);
    *vector = result;
    return failed ? sluice_fail(SLUICE_ERROR_MEMORY, "no memory to verify a result") : SLUICE_OK;
}

static sluice_status apply_on_ranks(const factor *by, probe *vector) {
    const cyclic_layout *layout = by->layout;
    int rank = sluice_ranks_index(layout->ranks), to = is_transposed(by), from = !to;
    int64_t length = vector->length;
    for (int64_t i = 0; i < length; i++)
        for (int part = 0; part < PROBE_PARTS && cyclic_has(layout, from, rank, i); part++) {
            double *values = vector->re + part * length;
            values[cyclic_count(layout, from, rank, i)] = values[i];
        }
    SLUICE_TRY(apply_matrix(by, vector));
    for (int64_t i = length - 1; i >= 0; i--)
        for (int part = 0; part < PROBE_PARTS; part++) {
            double *values = vector->re + part * length;
            values[i] =
                cyclic_has(layout, to, rank, i) ? values[cyclic_count(layout, to, rank, i)] : 0;
        }
    return sluice_ranks_reduce(layout->ranks, SLUICE_SUM, SLUICE_F64, vector->re,
                               PROBE_PARTS * length);
}

static sluice_status interchange(const factor *by, probe *vector) {
    int64_t count = by->matrix->rows;
    for (int64_t step = 0; step < count; step++) {
        int64_t row = is_transposed(by) ? count - 1 - step : step;
        int64_t other = by->pivots[row] - 1;
        if (other < row || other >= count)
            return sluice_fail(SLUICE_ERROR_DEVICE,
                               "the result is wrong: pivot %" PRId64 " is %" PRId64, row + 1,
                               other + 1);
        for (int part = 0; part < PROBE_PARTS; part++) {
            double *values = vector->re + part * vector->length;
            double kept = values[row];
            values[row] = values[other];
            values[other] = kept;
        }
    }
    return SLUICE_OK;
}

static sluice_status apply(const factor *by, probe *vector) {
    if (by->form == INTERCHANGES)
        return interchange(by, vector);
    return by->layout ? apply_on_ranks(by, vector) : apply_matrix(by, vector);
}

/* None is near zero, so that every column counts. */
static double probe_element(int64_t place) {
    double value = random_real(random_start(PROBE_SEED) + place);
    return (value + copysign(1, value)) / 2;
}

sluice_status probe_add_product(const factor *factors, probe *sum) {
    probe vector;
    SLUICE_TRY(probe_create(sum->length, &vector));
    for (int64_t i = 0; i < vector.length; i++) {
        vector.re[i] = probe_element(2 * i);
        vector.im[i] = probe_element(2 * i + 1);
        vector.squares[i] = vector.re[i] * vector.re[i] + vector.im[i] * vector.im[i];
    }
    int count = 0;
    while (factors[count].matrix)
        count++;
    sluice_status status = SLUICE_OK;
    while (count-- > 0 && status == SLUICE_OK)
        status = apply(&factors[count], &vector);
    if (status == SLUICE_OK)
        add_probe(sum, &vector);
    probe_destroy(&vector);
    return status;
}

static sluice_status compare(const probe *found, const probe *expected, double tolerance,
                             double *error) {
    for (int64_t row = 0; row < found->length; row++) {
        double size = sqrt(fmax(found->squares[row], expected->squares[row])) +
                      hypot(expected->re[row], expected->im[row]) + DBL_MIN;
        double relative =
            hypot(found->re[row] - expected->re[row], found->im[row] - expected->im[row]) / size;
        if (!(relative <= tolerance && isfinite(size)))
            return sluice_fail(SLUICE_ERROR_DEVICE,
                               "the result is wrong: row %" PRId64 " is off by %.1e of its size, "
                               "and rounding explains %.1e",
                               row, relative, tolerance);
        *error = fmax(*error, relative);
    }
    return SLUICE_OK;
}

sluice_status probe_check(const factor *factors, const probe *expected, int64_t terms,
                          double *error) {
    /* The roundings of a sum add up like a random walk. The worst case would hide a lost tile in
     * f32. */
    double epsilon = is_single(factors[0].matrix->type) ? FLT_EPSILON : DBL_EPSILON;
    double tolerance = 16 * epsilon * sqrt((double)terms);
    probe found;
    SLUICE_TRY(probe_create(expected->length, &found));
    sluice_status status = probe_add_product(factors, &found);
    if (status == SLUICE_OK)
        status = compare(&found, expected, tolerance, error);
    probe_destroy(&found);
    return status;
}
