#include "rig.h"

/* The stored matrix to the power of 2^squarings, which parts even close eigenvalues. */
static void reference_centrality(dense x, sluice_measure measure, double *vector) {
    const int squarings = 24;
    dense r = reference_matrix(x, NULL, measure, (sluice_region_options){0}), a = dense_clone(r);
    FOR_ELEMENTS (i, j, a)
        AT(a, i, j) = AT(r, i, i) * AT(r, j, j) * (1 + AT(r, i, j)) / 2;
    for (int round = 0; round < squarings; round++) {
        double trace = 0;
        FOR_ELEMENTS (i, j, r) {
            double dot = 0;
            for (int64_t k = 0; k < x.rows; k++)
                dot += AT(a, i, k) * AT(a, j, k);
            AT(r, i, j) = dot;
            trace += i == j ? dot : 0;
        }
        FOR_ELEMENTS (i, j, a)
            AT(a, i, j) = AT(r, i, j) / trace;
    }
    for (int64_t i = 0; i < x.rows; i++)
        vector[i] = sqrt(AT(a, i, i));
    free(r.data);
    free(a.data);
}

enum { ROWS = 142 };

static void check_centrality(dense x, sluice_measure measure) {
    double wanted[ROWS], given[ROWS];
    reference_centrality(x, measure, wanted);
    for (int setting = 0; setting < SETTING_COUNT; setting++) {
        sluice_context *context = open_setting(setting);
        sluice_series *series = series_of(context, x, measure, false);
        ASSERT_OK(sluice_centrality(series, given));
        for (int64_t i = 0; i < x.rows; i++)
            CU_ASSERT(fabs(given[i] - wanted[i]) <= 1e-5 * wanted[i]);
        sluice_series_destroy(series);
        ASSERT_OK(sluice_context_destroy(context));
    }
    free(x.data);
}

void centrality_is_the_leading_eigenvector(void) {
    check_centrality(related_rows(1, 5, 1), SLUICE_PEARSON);
    check_centrality(related_rows(ROWS, 3, 1), SLUICE_PEARSON);
    check_centrality(related_rows(ROWS, 30, 2), SLUICE_SPEARMAN);
    dense x = related_rows(ROWS, 700, 3);
    kill_rows(x, 0, 70);
    check_centrality(x, SLUICE_PEARSON);

    /* Two opposed halves: the second eigenvalue is 99% of the first. */
    uint64_t seed = 4;
    x = related_rows(ROWS, 90, seed);
    for (int64_t t = 0; t < x.columns; t++) {
        double signal = noise(&seed);
        for (int64_t i = 0; i < ROWS; i++)
            AT(x, i, t) = (i % 2 ? signal : -signal) + (i % 2 ? 0.12 : 0.04) * noise(&seed);
    }
    check_centrality(x, SLUICE_PEARSON);
}
