/* A density. The edges above a floor that a sample puts a little too low are kept in scratch
 * arrays, histograms of their keys find the exact cut, and what passes it goes to the outlet. Ranks
 * keep their own edges, and add up their histograms. */
#include "selection.h"

#include <array_parts.h>
#include <crew_choice.h>
#include <math.h>
#include <out_of_memory.h>
#include <sizes.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_BIN_BITS = 8 };

typedef struct kept_piece {
    struct kept_piece *next;
    piece edges;
    int64_t offsets[];
} kept_piece;

typedef struct {
    selecting *run;
    int64_t wanted;
    kept_piece *first, **last;
    int64_t count; /* that may yet pass the cut */
    int64_t bins[HISTOGRAM_BINS];
} candidates;

static sluice_status histogram(executor where) {
    histogram_parameters given = *(const histogram_parameters *)where.call->arguments;
    given.data = where.call->tiles[0].data;
    given.count = where.call->tiles[0].shape[0];
    given.bins = where.call->tiles[1].data;
    return run_teams(where, &histogram_kernel, &given, divide_up(given.count, HISTOGRAM_BINS),
                     HISTOGRAM_BINS);
}
OPERATION_OF(histogram);

static sluice_status fill_bins(candidates *held, const histogram_parameters *given) {
    const pairing *work = &held->run->work;
    sluice_array *bins = NULL;
    memset(held->bins, 0, sizeof held->bins);
    SLUICE_TRY(
        wrap_list(work->context, SLUICE_I64, held->bins, HISTOGRAM_BINS, SLUICE_READ_WRITE, &bins));
    for (const kept_piece *kept = held->first; kept; kept = kept->next) {
        const sluice_operand operands[] = {kept->edges.data, all_of(bins, SLUICE_READ_WRITE)};
        if (!operands->array)
            continue;
        sluice_group_begin(work->sequence, crew_turn(&work->members, kept->edges.turn));
        sluice_submit(work->sequence,
                      &(sluice_task){.operation = &histogram_operation,
                                     .operands = operands,
                                     .operand_count = 2,
                                     .arguments = given,
                                     .argument_bytes = sizeof *given,
                                     .cost.bytes = (double)array_bytes(operands->array)});
    }
    sluice_group_end(work->sequence);
    return sluice_sequence_report(work->sequence, sluice_array_destroy(bins));
}

typedef enum { OF_THIS_RANK, OF_ALL_RANKS } edge_scope;

/* The key of the last edge that is wanted, and how many are wanted with that very key. */
static sluice_status find_cut(candidates *held, edge_scope scope, uint32_t *key, int64_t *ties) {
    selecting *run = held->run;
    bool is_bounded = run->work.rows->measure != SLUICE_COVARIANCE;
    histogram_parameters given = {.absolute = run->rule.absolute,
                                  .low = key_of(run->rule.floor, false),
                                  .high =
                                      key_of(is_bounded ? dot_limit(&run->work) : INFINITY, false)};
    *ties = held->wanted;
    /* The cut is usually just above the floor, and fine bins keep the additions apart. */
    for (int widest = FIRST_BIN_BITS; given.low < given.high; widest = 32) {
        given.shift = 0;
        while (given.shift < widest && (given.high - given.low) >> given.shift >= HISTOGRAM_BINS)
            given.shift++;
        SLUICE_TRY(fill_bins(held, &given));
        if (scope == OF_ALL_RANKS)
            SLUICE_TRY(
                meet_and_reduce(&run->among, SLUICE_SUM, SLUICE_I64, held->bins, HISTOGRAM_BINS));
        uint32_t bin = HISTOGRAM_BINS - 1;
        for (; bin > 0 && held->bins[bin] < *ties; bin--)
            *ties -= held->bins[bin];
        given.low += bin << given.shift;
        if (bin < HISTOGRAM_BINS - 1)
            given.high = (uint32_t)least(given.high, given.low + ((int64_t)1 << given.shift) - 1);
    }
    *key = given.low;
    return SLUICE_OK;
}

static sluice_status hold_edges(const pairing *work, const piece *edges, kept_piece *kept) {
    int64_t count = kept->offsets[edges->rows];
    gathering job = {0};
    sluice_status status = wrap_list(work->context, SLUICE_I64, kept->offsets, edges->rows + 1,
                                     SLUICE_READ, &job.offsets);
    if (status == SLUICE_OK)
        status = sluice_array_scratch(work->context, &(sluice_extent){SLUICE_I32, 1, {count}},
                                      &job.indices);
    if (status == SLUICE_OK)
        status = sluice_array_scratch(work->context, &(sluice_extent){SLUICE_F32, 1, {count}},
                                      &job.data);
    kept->edges.bounds = all_of(job.offsets, SLUICE_READ);
    kept->edges.indices = all_of(job.indices, SLUICE_READ);
    kept->edges.data = all_of(job.data, SLUICE_READ);
    if (status == SLUICE_OK)
        submit_gather(work, edges, &job);
    return status;
}

static sluice_status keep_piece(void *self, const piece *edges) {
    candidates *held = self;
    selecting *run = held->run;
    int64_t first = edges->layout.first_row;
    kept_piece *kept = *held->last = calloc(1, sizeof *kept + (edges->rows + 1) * sizeof(int64_t));
    if (!kept)
        return out_of_memory();
    held->last = &kept->next;
    kept->edges = (piece){.layout = {.bounds_pitch = 1, .segment_count = 1, .first_row = first},
                          .rows = edges->rows,
                          .turn = edges->turn};
    for (int64_t row = 0; row < edges->rows; row++)
        kept->offsets[row + 1] = kept->offsets[row] + run->counts[2 * (first + row)];
    if (kept->offsets[edges->rows] > 0)
        SLUICE_TRY(hold_edges(&run->work, edges, kept));
    held->count += kept->offsets[edges->rows];
    if (held->count <= 2 * held->wanted + MIB)
        return SLUICE_OK;

    /* The floor was far too low, as with many equal values. Later edges lose their ties. */
    uint32_t key = 0;
    int64_t ties = 0;
    SLUICE_TRY(find_cut(held, OF_THIS_RANK, &key, &ties));
    run->rule.floor = value_of_key(key);
    held->count = held->wanted;
    return SLUICE_OK;
}

static void drop_pieces(candidates *held) {
    while (held->first) {
        kept_piece *gone = held->first;
        held->first = gone->next;
        sluice_array_destroy(gone->edges.bounds.array);
        sluice_array_destroy(gone->edges.indices.array);
        sluice_array_destroy(gone->edges.data.array);
        free(gone);
    }
    held->last = &held->first;
    held->count = 0;
}

/* The first `ties` edges at the cut stay, in the order of the rows and so of the ranks. */
static sluice_status keep_ties(selecting *run, int64_t ties, edge_cut *cut) {
    int64_t first = run->work.own.first, end = end_of_own_rows(&run->work), own = 0, earlier = 0;
    for (int64_t row = first; row < end; row++)
        own += run->counts[2 * row + 1];
    SLUICE_TRY(meet_and_sum_earlier(&run->among, own, &earlier));
    ties -= earlier;
    for (int64_t row = first; ties > 0 && row < end; row++) {
        cut->tie_row = row;
        cut->tie_count = least(ties, run->counts[2 * row + 1]);
        run->counts[2 * row] += cut->tie_count;
        ties -= cut->tie_count;
    }
    return SLUICE_OK;
}

static sluice_status send_best(candidates *held) {
    selecting *run = held->run;
    edge_cut cut = {0};
    int64_t ties = 0;
    SLUICE_TRY(find_cut(held, OF_ALL_RANKS, &cut.key, &ties));
    run->edges->cut = value_of_key(cut.key);
    for (const kept_piece *kept = held->first; kept; kept = kept->next)
        if (kept->edges.data.array)
            submit_count(&run->work, &kept->edges, cut.key, run->rule.absolute, run->count_array);
    SLUICE_TRY(sluice_sequence_wait(run->work.sequence));
    SLUICE_TRY(keep_ties(run, ties, &cut));
    for (const kept_piece *kept = held->first; kept; kept = kept->next) {
        SLUICE_TRY(outlet_take(run, &kept->edges, cut));
        discard_piece(&run->work, &kept->edges);
    }
    return sluice_sequence_wait(run->work.sequence);
}

/* A floor that about `share` of the sample lies above. */
static float floor_for(const pair_sample *sample, double share) {
    double expected = share * (double)sample->count;
    double wanted = expected + 4 * sqrt(expected) + 8;
    uint32_t bin = SAMPLE_BINS;
    while (bin > 0 && wanted > 0)
        wanted -= sample->bins[--bin];
    return wanted > 0 ? -INFINITY : fmaxf(-INFINITY, value_of_key((bin << SAMPLE_KEY_SHIFT) - 2));
}

static sluice_status search(candidates *held, const pair_sample *sample) {
    const double first_margin = 1.25, next_margin = 3;
    selecting *run = held->run;
    double share = first_margin * (double)held->wanted / (double)pairs_of_live_rows(run->work.rows);
    do {
        drop_pieces(held);
        run->rule.floor = floor_for(sample, share);
        /* The ranks' samples may differ by rounding. */
        SLUICE_TRY(meet_and_reduce(&run->among, SLUICE_LEAST, SLUICE_F32, &run->rule.floor, 1));
        SLUICE_TRY(select_by_panels(run, keep_piece, held));
        /* A rank that has raised its floor holds all that are wanted at or above it. */
        SLUICE_TRY(meet_and_reduce(&run->among, SLUICE_MOST, SLUICE_F32, &run->rule.floor, 1));
        SLUICE_TRY(meet_and_reduce(&run->among, SLUICE_SUM, SLUICE_I64, &held->count, 1));
        share = next_margin * fmax(share, 8 / (double)most(1, sample->count));
    } while (held->count < held->wanted && run->rule.floor > -INFINITY);
    held->wanted = least(held->wanted, held->count);
    return send_best(held);
}

sluice_status select_density(selecting *run, const pair_sample *sample, int64_t wanted) {
    candidates *held = calloc(1, sizeof *held);
    if (!held)
        return out_of_memory();
    held->run = run;
    held->wanted = wanted;
    sluice_status status = sluice_sequence_report(run->work.sequence, search(held, sample));
    drop_pieces(held);
    free(held);
    return status;
}
