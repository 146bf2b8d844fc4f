/* The calls that select edges. */
#include "selection.h"

#include <inttypes.h>
#include <math.h>
#include <sizes.h>
#include <stdlib.h>
#include <string.h>

static sluice_status check_selection(const sluice_pairs *pairs, const sluice_selection *selection) {
    SLUICE_TRY(check_pairs(pairs));
    if (pairs->columns && pairs->columns != pairs->rows)
        return sluice_fail(SLUICE_ERROR_INPUT, "edges are selected among one series' rows");
    bool is_r = pairs->rows->measure != SLUICE_COVARIANCE && !pairs->variability;
    switch (selection->rule) {
    case SLUICE_THRESHOLD:
        if (isnan(selection->threshold) || (is_r && fabs(selection->threshold) > 1))
            return sluice_fail(SLUICE_ERROR_INPUT, "the threshold is %g, and must be %s",
                               selection->threshold, is_r ? "an r from -1 to 1" : "a number");
        return SLUICE_OK;
    case SLUICE_TOP_K:
        if (selection->k < 1)
            return sluice_fail(SLUICE_ERROR_INPUT, "k is %" PRId64 ", and must be at least 1",
                               selection->k);
        return SLUICE_OK;
    case SLUICE_DENSITY:
        if (!(selection->density > 0 && selection->density <= 1))
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "the density is %g, and must be above 0 and at most 1",
                               selection->density);
        return SLUICE_OK;
    default:
        return sluice_fail(SLUICE_ERROR_INPUT, "%d is not a selection", (int)selection->rule);
    }
}

static sluice_status check_edges(const sluice_pairs *pairs, const sluice_selection *selection,
                                 const sluice_edges *edges) {
    if (!edges->sink != !edges->indptr || !edges->degree != !edges->strength ||
        (!edges->sink && !edges->degree))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "give a sink with indptr, or degree with strength, or all four");
    if (edges->degree &&
        (selection->rule == SLUICE_TOP_K || pairs->rows->measure == SLUICE_COVARIANCE))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "maps of degree are of correlations, with a threshold or a density");
    return SLUICE_OK;
}

/* An f32 lies above this if and only if it lies above the threshold. */
static float floor_of(double threshold) {
    float nearest = (float)threshold;
    return nearest > threshold ? nextafterf(nearest, -INFINITY) : nearest;
}

static int64_t edges_of_density(const sluice_series *series, double density) {
    int64_t pairs = pairs_of_live_rows(series);
    return least(pairs, llround(density * (double)pairs));
}

static sluice_status send_piece(void *run, const piece *edges) {
    return outlet_take(run, edges, (edge_cut){0});
}

static sluice_status select_edges(selecting *run, const pair_sample *sample, int64_t wanted) {
    SLUICE_TRY(outlet_open(run));
    if (sample->bins)
        return wanted > 0 ? select_density(run, sample, wanted) : SLUICE_OK;
    if (run->edges->sink)
        return select_by_panels(run, send_piece, run);
    tally_by_panels(run);
    return SLUICE_OK;
}

static sluice_status run_selection(selecting *run, const sluice_pairs *pairs,
                                   const sluice_selection *selection, const pair_sample *sample) {
    const sluice_edges *edges = run->edges;
    int64_t rows = pairs->rows->info.rows;
    run->k = selection->rule == SLUICE_TOP_K ? least(selection->k, rows) : 0;
    pair_demand demand = {.own = own_rows(pairs, selection),
                          .is_upper = !run->k,
                          .is_sparse = edges->sink || sample->bins};
    demand.fixed_bytes = (edges->degree ? 16 * rows : 0) + (sample->bins ? 8 * HISTOGRAM_BINS : 0) +
                         (demand.is_sparse ? least_list_bytes(rows, run->k) : 0);
    sluice_status status = pairing_begin(pairs, &demand, &run->work);
    if (status == SLUICE_OK) {
        run->rule =
            (edge_rule){floor_of(selection->threshold), selection->absolute, reports_z(&run->work)};
        int64_t wanted = sample->bins ? edges_of_density(pairs->rows, selection->density) : 0;
        status = outlet_close(run, select_edges(run, sample, wanted));
    }
    return pairing_end(&run->work, status);
}

static sluice_status check_and_select(selecting *run, const sluice_pairs *pairs,
                                      const sluice_selection *selection) {
    sluice_edges *edges = run->edges;
    SLUICE_TRY(check_selection(pairs, selection));
    SLUICE_TRY(check_edges(pairs, selection, edges));
    edges->count = 0;
    edges->cut = NAN;
    if (edges->indptr)
        memset(edges->indptr, 0, (own_rows(pairs, selection).count + 1) * sizeof *edges->indptr);
    pair_sample sample = {0};
    sluice_status status = selection->rule == SLUICE_DENSITY
                               ? sample_pairs(pairs, selection->absolute, &sample)
                               : SLUICE_OK;
    if (status == SLUICE_OK)
        status = run_selection(run, pairs, selection, &sample);
    free(sample.bins);
    return status;
}

sluice_status sluice_correlate(const sluice_pairs *pairs, const sluice_selection *selection,
                               sluice_edges *edges) {
    selecting run = {.edges = edges, .among.ranks = pairs->ranks};
    return meet(&run.among, check_and_select(&run, pairs, selection));
}

static sluice_status estimate_above(const sluice_pairs *pairs, const sluice_selection *selection,
                                    int64_t *count) {
    pair_sample sample;
    sluice_status status = sample_pairs(pairs, selection->absolute, &sample);
    int64_t above = 0;
    uint32_t first = (key_of(floor_of(selection->threshold), false) >> SAMPLE_KEY_SHIFT) + 1;
    for (uint32_t bin = first; status == SLUICE_OK && bin < SAMPLE_BINS; bin++)
        above += sample.bins[bin];
    free(sample.bins);
    *count = edges_of_density(pairs->rows, (double)above / (double)most(1, sample.count));
    return status;
}

sluice_status sluice_correlate_estimate(const sluice_pairs *pairs,
                                        const sluice_selection *selection, int64_t *count) {
    *count = 0;
    SLUICE_TRY(check_selection(pairs, selection));
    if (selection->rule == SLUICE_THRESHOLD)
        return estimate_above(pairs, selection, count);
    int64_t live = live_rows(pairs->rows);
    *count = selection->rule == SLUICE_TOP_K ? live * least(selection->k, live - 1)
                                             : edges_of_density(pairs->rows, selection->density);
    return SLUICE_OK;
}
