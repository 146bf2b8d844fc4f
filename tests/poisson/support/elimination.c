#include "elimination.h"

#include "harness.h"
#include "stencil.h"

#include <math.h>
#include <stdlib.h>

/* A row of the lower triangle, from column `first` to the diagonal. */
typedef struct {
    int64_t first;
    double *entries;
} band_row;

static double *entry(const band_row *row, int64_t column) {
    return row->entries + (column - row->first);
}

static double dot(const double *a, const double *b, int64_t count) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int64_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Of -volume A, which is positive definite once a cell of each singular part is tied to zero. */
static band_row assemble(const stencil_row *row, int64_t cell, bool tied) {
    band_row band = {.first = cell};
    for (int link = 0; link < row->links; link++)
        if (row->neighbours[link] < band.first)
            band.first = row->neighbours[link];
    band.entries = calloc(cell - band.first + 1, sizeof *band.entries);
    *entry(&band, cell) = row->volume * row->sink + tied;
    for (int link = 0; link < row->links; link++) {
        *entry(&band, cell) += row->volume * row->weights[link];
        if (row->neighbours[link] < cell)
            *entry(&band, row->neighbours[link]) -= row->volume * row->weights[link];
    }
    return band;
}

static void factor_row(const band_row *rows, int64_t cell) {
    const band_row *row = &rows[cell];
    for (int64_t column = row->first; column <= cell; column++) {
        const band_row *above = &rows[column];
        int64_t from = row->first > above->first ? row->first : above->first;
        double rest =
            *entry(row, column) - dot(entry(row, from), entry(above, from), column - from);
        *entry(row, column) = column == cell ? sqrt(rest) : rest / *entry(above, column);
    }
}

double *eliminate(const equation *problem) {
    singular_parts parts = singular_parts_of(problem);
    band_row *rows = calloc(problem->cells, sizeof *rows);
    double *u = calloc(problem->cells, sizeof *u);
    int64_t cells = problem->cells, parts_tied = 0;
    for (int64_t cell = 0; cell < cells; cell++) {
        stencil_row row = stencil_row_of(problem, cell);
        bool inside = equation_has_cell(problem, cell);
        bool starts_part = parts.of_cell[cell] == parts_tied;
        parts_tied += starts_part;
        band_row *band = &rows[cell];
        *band = assemble(&row, cell, starts_part || !inside);
        factor_row(rows, cell);
        double source = inside ? row.volume * (row.inflow - problem->f[cell]) : 0;
        u[cell] =
            (source - dot(band->entries, u + band->first, cell - band->first)) / *entry(band, cell);
    }
    for (int64_t cell = cells - 1; cell >= 0; cell--) {
        u[cell] /= *entry(&rows[cell], cell);
        for (int64_t column = rows[cell].first; column < cell; column++)
            u[column] -= *entry(&rows[cell], column) * u[cell];
        free(rows[cell].entries);
    }
    free(rows);
    singular_parts_centre(problem, &parts, u);
    singular_parts_free(&parts);
    residual_norms norms = residual_of(problem, u);
    CU_ASSERT(norms.residual <= 1e-13 * norms.terms);
    return u;
}
