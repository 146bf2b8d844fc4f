#include "true_product.h"

#include "families.h"

#include <float.h>
#include <random.h>
#include <sizes.h>
#include <stdlib.h>

#ifdef __x86_64__
#define WITH_FMA __attribute__((target_clones("fma", "default")))
#else
#define WITH_FMA
#endif

enum { MOST_LINES = 256, GROUP = 16 };

/* Lines are scaled to below 1, so that the reference neither overflows nor underflows. */
typedef struct {
    int *exponents; /* of every line */
    int64_t count, lines[MOST_LINES];
    double *values; /* by group of lines, place along them, and line */
} sample;

typedef struct {
    double high[GROUP], low[GROUP], magnitude[GROUP];
} sums;

static int exponent_of_line(dense x, int64_t line) {
    double largest = 0;
    for (int64_t at = 0; at < x.columns; at++) {
        double size = fabs(*dense_f64(x, line, at));
        largest = size > largest && size <= DBL_MAX ? size : largest;
    }
    int exponent;
    frexp(largest, &exponent);
    return exponent;
}

/* One from each of `count` even stretches: the first, the last, the odd one, or any. */
static int64_t sampled_line(int64_t lines, int64_t count, int64_t index) {
    int64_t lo = index * lines / count, hi = (index + 1) * lines / count;
    if (lo <= odd_line(lines) && odd_line(lines) < hi)
        return odd_line(lines);
    return lo == 0 ? 0 : hi == lines ? hi - 1 : lo + (int64_t)(random_bits(lo) % (hi - lo));
}

static double *values_of(const sample *of, int64_t index, int64_t length) {
    return of->values + index / GROUP * GROUP * length + index % GROUP;
}

static sample sample_of(dense x) {
    sample made = {malloc((size_t)x.rows * sizeof(int)), least(x.rows, MOST_LINES)};
    made.values = calloc((size_t)(round_up(made.count, GROUP) * x.columns), sizeof(double));
#pragma omp parallel for
    for (int64_t line = 0; line < x.rows; line++)
        made.exponents[line] = exponent_of_line(x, line);
#pragma omp parallel for schedule(static, GROUP)
    for (int64_t i = 0; i < made.count; i++) {
        int64_t line = made.lines[i] = sampled_line(x.rows, made.count, i);
        double *values = values_of(&made, i, x.columns);
        for (int64_t at = 0; at < x.columns; at++)
            values[at * GROUP] = ldexp(*dense_f64(x, line, at), -made.exponents[line]);
    }
    return made;
}

/* Dot2 of Ogita, Rump and Oishi: the error of each product and each sum is found exactly. */
WITH_FMA static sums dots(const double *line, const double *group, int64_t length) {
    sums s = {0};
    for (int64_t at = 0; at < length * GROUP; at += GROUP) {
#pragma omp simd
        for (int j = 0; j < GROUP; j++) {
            double term = line[at] * group[at + j];
            double sum = s.high[j] + term;
            double added = sum - s.high[j];
            s.low[j] += fma(line[at], group[at + j], -term) +
                        ((s.high[j] - (sum - added)) + (term - added));
            s.high[j] = sum;
            s.magnitude[j] += fabs(term);
        }
    }
    return s;
}

static void add_error(product_error *to, double value, const sums *truth, int64_t j) {
    double distance = fabs(value - truth->high[j] - truth->low[j]);
    double error = distance == 0 ? 0 : 0x1p53 * distance / truth->magnitude[j];
    to->largest = fmax(to->largest, error);
    to->rms += error * error;
}

static void measure_errors(const sample *rows, const sample *columns, int64_t length,
                           const dense *results, comparison *found) {
    int64_t groups = divide_up(columns->count, GROUP);
    sums *truth = malloc((size_t)(groups * rows->count) * sizeof *truth);
#pragma omp parallel for
    for (int64_t at = 0; at < groups * rows->count; at++)
        truth[at] = dots(values_of(rows, at % rows->count, length),
                         values_of(columns, at / rows->count * GROUP, length), length);
    product_error *errors[] = {&found->tested, &found->native};
    for (int which = 0; which < 2; which++) {
        for (int64_t i = 0; i < rows->count; i++) {
            for (int64_t j = 0; j < columns->count; j++) {
                int64_t row = rows->lines[i], column = columns->lines[j];
                if (isfinite(*dense_f64(results[1], row, column)))
                    add_error(errors[which],
                              ldexp(*dense_f64(results[which], row, column),
                                    -rows->exponents[row] - columns->exponents[column]),
                              &truth[j / GROUP * rows->count + i], j % GROUP);
            }
        }
        errors[which]->rms = sqrt(errors[which]->rms / (double)(rows->count * columns->count));
    }
    free(truth);
}

comparison compare_products(dense a, dense b, dense tested, dense native) {
    sample rows = sample_of(a), columns = sample_of(b);
    double length = (double)a.columns;
    int64_t different = 0, astray = 0;
#pragma omp parallel for reduction(+ : different, astray)
    for (int64_t i = 0; i < tested.rows; i++) {
        for (int64_t j = 0; j < tested.columns; j++) {
            double x = *dense_f64(tested, i, j), y = *dense_f64(native, i, j);
            if (x == y || (isnan(x) && isnan(y)))
                continue;
            double rounding =
                ldexp(length * length * DBL_EPSILON, rows.exponents[i] + columns.exponents[j]);
            different++;
            astray += !(isfinite(x - y) && fabs(x - y) <= fmax(rounding, DBL_MIN));
        }
    }
    comparison found = {.different = different, .astray = astray};
    measure_errors(&rows, &columns, a.columns, (dense[]){tested, native}, &found);
    free(rows.exponents);
    free(rows.values);
    free(columns.exponents);
    free(columns.values);
    return found;
}
