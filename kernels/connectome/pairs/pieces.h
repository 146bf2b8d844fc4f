/* A piece is the edges of some rows, in scratch arrays. These tasks count them and put them in
 * order. */
#ifndef CONNECTOME_PIECES_H
#define CONNECTOME_PIECES_H

#include "pairing.h"

typedef struct {
    edge_lists layout; /* less the addresses */
    int64_t rows;
    int64_t turn;                         /* among the crew */
    sluice_operand indices, data, bounds; /* to read; the first two have no array if it is empty */
} piece;

/* `tiles` are the bounds, and then the indices and the data if `has_edges`. */
edge_lists lists_in(edge_lists layout, const sluice_tile *tiles, bool has_edges);

/* Into its rows of `counts`, which is i64, rows x 2: see count_parameters. Sends them home. */
void submit_count(const pairing *work, const piece *edges, uint32_t key, bool absolute,
                  sluice_array *counts);

typedef struct {
    edge_cut cut;
    edge_rule rule;
    sluice_array *offsets, *indices, *data; /* all or none */
    sluice_array *sums;                     /* or NULL */
} gathering;

void submit_gather(const pairing *work, const piece *edges, const gathering *job);

void discard_piece(const pairing *work, const piece *edges);

#endif
