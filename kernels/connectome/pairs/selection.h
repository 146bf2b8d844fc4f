/* One call of sluice_correlate(). */
#ifndef CONNECTOME_SELECTION_H
#define CONNECTOME_SELECTION_H

#include "pieces.h"

#include <connectome/sparse/outflow.h>
#include <meetings.h>

typedef struct {
    pairing work;
    edge_rule rule;
    int64_t k; /* 0 unless it is a top-k */
    sluice_edges *edges;
    meetings among;

    int64_t *counts; /* two for each row: see count_parameters */
    sluice_array *count_array;
    int64_t *sums[SLUICE_MAX_DEVICES]; /* for each member of the crew, if there are maps */
    sluice_array *sum_arrays[SLUICE_MAX_DEVICES];
    outflow leaving;
    sluice_array *offsets; /* of its piece */
} selecting;

static inline sluice_array *sums_for(const selecting *run, int64_t turn) {
    return run->sum_arrays[turn % run->work.members.count];
}

/* ---- panels.c ---- */

/* Gets each panel's edges once, in order, with their counts at hand. It may raise the floor. */
typedef sluice_status piece_taker(void *self, const piece *edges);

/* What the least lists need. */
int64_t least_list_bytes(int64_t rows, int64_t k);

sluice_status select_by_panels(selecting *run, piece_taker *take, void *self);

/* The maps of a threshold need no lists. */
void tally_by_panels(selecting *run);

/* ---- outlet.c ---- */

sluice_status outlet_open(selecting *run);

/* Sends a piece to the sink and the maps. A row has as many edges as its first count. */
sluice_status outlet_take(selecting *run, const piece *edges, edge_cut cut);

/* Waits for the sink, and adds up the count and the maps of all ranks. Returns the first failure.
 */
sluice_status outlet_close(selecting *run, sluice_status status);

/* ---- density.c and sample.c ---- */

int64_t pairs_of_live_rows(const sluice_series *series);

enum { SAMPLE_KEY_SHIFT = 15, SAMPLE_BINS = 1 << (32 - SAMPLE_KEY_SHIFT) };

/* The pairs of some rows, by the leading bits of their keys. */
typedef struct {
    int32_t *bins; /* the caller frees it */
    int64_t count;
} pair_sample;

sluice_status sample_pairs(const sluice_pairs *pairs, bool absolute, pair_sample *sample);

sluice_status select_density(selecting *run, const pair_sample *sample, int64_t wanted);

#endif
