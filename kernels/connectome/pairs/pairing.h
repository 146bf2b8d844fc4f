/* What the calls on pairs share. The matrix is cut into panels of rows, a panel into spans of
 * columns, which are its tasks, and a span into blocks, which are made and used up in a body. */
#ifndef CONNECTOME_PAIRING_H
#define CONNECTOME_PAIRING_H

#include "kernels.h"

#include <connectome/series/windows.h>
#include <crew.h>
#include <sluice/correlate.h>

typedef struct {
    int64_t panel_rows, span_columns, block_rows, block_columns;
    int64_t segment_columns;
    int64_t threads; /* that each have a block, on the CPU */
} pair_tiles;

typedef struct {
    float *values;
    sluice_array *array;
} factor_list;

typedef struct {
    sluice_context *context;
    sluice_series *rows, *columns;
    sluice_portion own; /* the rows that this rank computes */
    bool fisher_z;
    bool is_upper;
    window_table windows; /* of a variability; else its count is 0 */
    factor_list row_factors, column_factors;
    crew members;
    pair_tiles tiles;
    int64_t spare_room; /* on a device, beside the tiles */
    sluice_sequence *sequence;
} pairing;

/* The rows that a use of the blocks takes, and the room that it needs. */
typedef struct {
    sluice_portion own;
    bool is_upper;
    bool is_sparse; /* it has lists of edges, and wants about half of the room for them */
    int64_t pair_bytes, fixed_bytes;
} pair_demand;

sluice_status check_pairs(const sluice_pairs *pairs);

/* `selection` is NULL for a dense matrix. */
sluice_portion own_rows(const sluice_pairs *pairs, const sluice_selection *selection);

static inline int64_t end_of_own_rows(const pairing *work) {
    return work->own.first + work->own.count;
}

/* Of pairs that were checked. End it whatever the result. */
sluice_status pairing_begin(const sluice_pairs *pairs, const pair_demand *demand, pairing *work);

/* Waits, and returns the first failure. `status` is that of submitting. */
sluice_status pairing_end(pairing *work, sluice_status status);

/* Chooses the devices and the tiles. */
sluice_status plan_pairing(pairing *work, const pair_demand *demand);

/* The largest size of a dot product as a block holds it. */
float dot_limit(const pairing *work);

/* Whether values become z as they are kept. A variability is of z already. */
static inline bool reports_z(const pairing *work) {
    return work->fisher_z && work->windows.count == 0;
}

typedef struct block_use block_use;

enum { MOST_USE_OPERANDS = 4 };

struct block_use {
    /* `tiles` are those of its operands. On the CPU, several threads call it at once. */
    sluice_status (*take)(executor where, const block *of, const block_use *use,
                          const sluice_tile *tiles);
    bool goes_in_order; /* a row's blocks must come one after the other */
    const pairing *work;
    edge_rule rule;
    edge_lists lists; /* less the addresses */
    int64_t k, room;
};

/* `part` is of the matrix. */
sluice_status submit_span(const block_use *use, const sluice_box *part,
                          const sluice_operand operands[MOST_USE_OPERANDS]);

/* Rows whose spans all have the same operands. The first gets them with their own modes, and the
 * rest read and write them. */
typedef struct {
    block_use use;
    sluice_operand operands[MOST_USE_OPERANDS];
    int64_t first_row, rows;
    int64_t turn;        /* among the crew */
    int64_t next_column; /* start from 0 */
} panel;

enum { ALL_SPANS = INT32_MAX };

/* Submits up to `count` more. Returns whether that included the last. */
bool submit_spans(panel *part, int64_t count);

extern const sluice_operation span_operation;

/* Of one span with these tiles: for each CPU thread, or for a card. */
int64_t span_workspace(const pairing *work, const pair_tiles *tiles, bool on_card);

/* Of about so many pairs. */
sluice_cost cost_of_pairs(const pairing *work, double pairs);

#endif
