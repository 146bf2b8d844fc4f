#include "verdicts.h"

#include <math.h>
#include <stdlib.h>

static const double tolerance = 1e-5;

static bool reports_z(const sluice_pairs *pairs) {
    return pairs->fisher_z && !pairs->variability;
}

static double as_r(const sluice_pairs *pairs, double value) {
    return reports_z(pairs) ? tanh(value) : value;
}

static double size_of(const sluice_selection *selection, double value) {
    return selection->absolute ? fabs(value) : value;
}

static sluice_portion own_rows(const sluice_pairs *pairs, const sluice_selection *selection,
                               table expected) {
    return sluice_correlate_portion(expected.rows, selection, sluice_ranks_count(pairs->ranks),
                                    sluice_ranks_index(pairs->ranks));
}

double check_dense(sluice_context *context, const sluice_pairs *pairs, table expected) {
    const sluice_portion own = own_rows(pairs, NULL, expected);
    void *memory = table_of(own.count, expected.columns).at;
    bool by_columns = expected.rows % 2;
    const int64_t strides[] = {by_columns ? 1 : expected.columns, by_columns ? own.count : 1};
    sluice_array *matrix = NULL;
    if (own.count > 0)
        ASSERT_OK(sluice_array_wrap(context,
                                    &(sluice_extent){SLUICE_F32, 2, {own.count, expected.columns}},
                                    memory, strides, SLUICE_WRITE, &matrix));
    ASSERT_OK(sluice_correlate_dense(pairs, matrix));
    ASSERT_OK(sluice_array_destroy(matrix));
    int64_t wrong = 0;
    double largest = 0;
    for (int64_t i = own.first; i < own.first + own.count; i++) {
        for (int64_t j = 0; j < expected.columns; j++) {
            double found = ((float *)memory)[(i - own.first) * strides[0] + j * strides[1]];
            double wanted = row_in(expected, i)[j], error = fabs(as_r(pairs, found) - wanted);
            if (isnan(wanted) || (i == j && !pairs->columns && pairs->fisher_z)) {
                wrong += found != 0;
            } else {
                wrong += !(error <= tolerance);
                largest = fmax(largest, error);
            }
        }
    }
    CU_ASSERT_EQUAL(wrong, 0);
    free(memory);
    return largest;
}

typedef struct {
    double least_kept, most_left;
    int64_t kept, live, wrong;
} margins;

static const margins no_margins = {INFINITY, -INFINITY, 0, 0, 0};

static void join_margins(sluice_ranks *ranks, margins *seen) {
    ASSERT_OK(sluice_ranks_reduce(ranks, SLUICE_LEAST, SLUICE_F64, &seen->least_kept, 1));
    ASSERT_OK(sluice_ranks_reduce(ranks, SLUICE_MOST, SLUICE_F64, &seen->most_left, 1));
    ASSERT_OK(sluice_ranks_reduce(ranks, SLUICE_SUM, SLUICE_I64, &seen->kept, 1));
    ASSERT_OK(sluice_ranks_reduce(ranks, SLUICE_SUM, SLUICE_I64, &seen->live, 1));
}

static void walk_row(const sluice_pairs *pairs, const sluice_selection *selection, table expected,
                     const sluice_sparse_entries *entries, const int64_t *bounds, int64_t row,
                     margins *seen) {
    int64_t at = bounds[0];
    for (int64_t j = selection->rule == SLUICE_TOP_K ? 0 : row + 1; j < expected.columns; j++) {
        double wanted = row_in(expected, row)[j];
        if (j == row || isnan(wanted))
            continue;
        seen->live++;
        if (at < bounds[1] && entries->indices[at] == j) {
            seen->wrong += !(fabs(as_r(pairs, entries->data[at++]) - wanted) <= tolerance);
            seen->least_kept = fmin(seen->least_kept, size_of(selection, wanted));
            seen->kept++;
        } else {
            seen->most_left = fmax(seen->most_left, size_of(selection, wanted));
        }
    }
    seen->wrong += at != bounds[1]; /* out of order, or of a pair that is never kept */
}

static void check_sums(const sluice_pairs *pairs, const sluice_selection *selection, table expected,
                       const sluice_sparse_entries *entries, const sluice_edges *edges) {
    const sluice_portion own = own_rows(pairs, selection, expected);
    int64_t rows = expected.rows;
    table sums = table_of(rows, 2);
    for (int64_t row = 0; row < own.count; row++) {
        for (int64_t at = edges->indptr[row]; at < edges->indptr[row + 1]; at++) {
            const int64_t ends[] = {own.first + row, entries->indices[at]};
            for (int i = 0; i < 2; i++) {
                row_in(sums, ends[i])[0]++;
                row_in(sums, ends[i])[1] += size_of(selection, entries->data[at]);
            }
        }
    }
    ASSERT_OK(sluice_ranks_reduce(pairs->ranks, SLUICE_SUM, SLUICE_F64, sums.at, 2 * rows));
    int64_t wrong = 0;
    for (int64_t row = 0; row < rows; row++)
        wrong += row_in(sums, row)[0] != (double)edges->degree[row] ||
                 fabs(row_in(sums, row)[1] - edges->strength[row]) > 1e-8 * row_in(sums, row)[0];
    CU_ASSERT_EQUAL(wrong, 0);
    free(sums.at);
}

static void check_entries(const sluice_pairs *pairs, const sluice_selection *selection,
                          table expected, const sluice_sparse_entries *entries,
                          const sluice_edges *edges) {
    margins all = no_margins;
    const sluice_portion rows = own_rows(pairs, selection, expected);
    for (int64_t i = 0; i < rows.count && selection->rule != SLUICE_TOP_K; i++)
        walk_row(pairs, selection, expected, entries, edges->indptr + i, rows.first + i, &all);
    for (int64_t i = 0; i < rows.count && selection->rule == SLUICE_TOP_K; i++) {
        margins own = no_margins;
        walk_row(pairs, selection, expected, entries, edges->indptr + i, rows.first + i, &own);
        all.wrong += own.wrong + (own.most_left > own.least_kept + 2 * tolerance) +
                     (own.kept != (own.live < selection->k ? own.live : selection->k));
    }
    CU_ASSERT_EQUAL(all.wrong, 0);
    join_margins(pairs->ranks, &all);
    if (selection->rule == SLUICE_THRESHOLD) {
        CU_ASSERT(all.least_kept > selection->threshold - tolerance);
        CU_ASSERT(all.most_left < selection->threshold + tolerance);
        return;
    }
    int64_t estimate = -1;
    ASSERT_OK(sluice_correlate_estimate(pairs, selection, &estimate));
    CU_ASSERT_EQUAL(estimate, edges->count);
    if (selection->rule == SLUICE_DENSITY) {
        CU_ASSERT_EQUAL(all.kept, llround(selection->density * (double)all.live));
        CU_ASSERT(all.most_left <= all.least_kept + 2 * tolerance);
        CU_ASSERT(all.kept == 0 || fabs(edges->cut - all.least_kept) <= tolerance);
    }
}

void check_selection(const sluice_pairs *pairs, const sluice_selection *selection, table expected) {
    int64_t rows = expected.rows;
    table room = table_of(3, rows + 1);
    sluice_sparse_entries entries = {0};
    sluice_sparse_sink sink = sluice_sparse_entries_sink(&entries);
    sluice_edges edges = {.sink = &sink, .indptr = (int64_t *)row_in(room, 0)};
    bool is_covariance = false;
    for (int64_t row = 0; row < rows; row++)
        is_covariance |= !pairs->variability && fabs(row_in(expected, row)[row] - 1) > 1e-9;
    if (selection->rule != SLUICE_TOP_K && !is_covariance) {
        edges.degree = (int64_t *)row_in(room, 1);
        edges.strength = row_in(room, 2);
    }
    ASSERT_OK(sluice_correlate(pairs, selection, &edges));
    int64_t count = entries.count;
    CU_ASSERT_FATAL(edges.indptr[0] == 0 &&
                    edges.indptr[own_rows(pairs, selection, expected).count] == count);
    ASSERT_OK(sluice_ranks_reduce(pairs->ranks, SLUICE_SUM, SLUICE_I64, &count, 1));
    CU_ASSERT_EQUAL(edges.count, count);
    check_entries(pairs, selection, expected, &entries, &edges);
    if (edges.degree)
        check_sums(pairs, selection, expected, &entries, &edges);
    sluice_sparse_entries_free(&entries);
    free(room.at);
}

void check_maps(const sluice_pairs *pairs, const sluice_selection *selection, table expected) {
    table room = table_of(2, expected.rows);
    sluice_edges edges = {.degree = (int64_t *)row_in(room, 0), .strength = row_in(room, 1)};
    ASSERT_OK(sluice_correlate(pairs, selection, &edges));
    double cut = selection->rule == SLUICE_DENSITY ? edges.cut : selection->threshold;
    int64_t wrong = 0, ends = 0;
    for (int64_t i = 0; i < expected.rows; i++) {
        int64_t sure = 0, doubtful = 0;
        double strength = 0, slack = 0;
        for (int64_t j = 0; j < expected.columns; j++) {
            double r = j == i ? NAN : size_of(selection, row_in(expected, i)[j]);
            doubtful += fabs(r - cut) <= tolerance;
            sure += r > cut + tolerance;
            strength += r > cut + tolerance ? (reports_z(pairs) ? atanh(r) : r) : 0;
            slack += r > cut + tolerance ? tolerance / (reports_z(pairs) ? 1 - r * r : 1) : 0;
        }
        wrong += edges.degree[i] < sure || edges.degree[i] > sure + doubtful ||
                 (doubtful == 0 && !(fabs(edges.strength[i] - strength) <= slack));
        ends += edges.degree[i];
    }
    CU_ASSERT_EQUAL(wrong, 0);
    CU_ASSERT_EQUAL(ends, 2 * edges.count);
    free(room.at);
}

static double fraction(uint64_t *state) {
    return (double)(1 + random_below(state, 1000)) / 1000;
}

void check_every_rule(uint64_t *state, const sluice_pairs *pairs, table expected, bool has_maps) {
    sluice_selection selection = {.threshold = 1.2 * fraction(state) - 0.3,
                                  .k = 1 + random_below(state, 1 + expected.rows) /
                                               (random_below(state, 3) ? 10 : 1),
                                  .density = pow(fraction(state), 3),
                                  .absolute = random_below(state, 2)};
    for (int rule = SLUICE_THRESHOLD; rule <= SLUICE_DENSITY; rule++) {
        selection.rule = (sluice_selection_rule)rule;
        check_selection(pairs, &selection, expected);
        if (has_maps && rule != SLUICE_TOP_K)
            check_maps(pairs, &selection, expected);
    }
}
