/* The arithmetic of a tile, which both bodies share.
 *
 * A tile is cut into bands of rows, and a band into blocks. The blocks on one antidiagonal are
 * independent. A block is cut into strips, each of which sweeps its columns in registers. No cell
 * is stored but the last of each row and of each column, and those are updated in place. */
#ifndef EXAMPLES_CELLS_H
#define EXAMPLES_CELLS_H

#include "align.h"

#ifdef __CUDACC__
#define ANYWHERE __host__ __device__ static inline
#define LINKED_WITH_C extern "C"
#else
#define ANYWHERE static inline
#define LINKED_WITH_C
#endif

enum { STRIP_ROWS = 8, STRIPS = 32, BAND_ROWS = STRIPS * STRIP_ROWS, BLOCK_COLUMNS = 256 };

/* The operands of a task. */
enum { ROW_LETTERS, COLUMN_LETTERS, ROW_EDGES, COLUMN_EDGES, BANDS, OPERANDS };

/* The latest cell of a row or a column. Zeros are the matrix's border: a gap that starts from 0
 * stays negative, so it never wins. */
typedef struct {
    int32_t score;
    int32_t gap; /* the best score that ends in a gap along this row or column */
} edge;

typedef struct {
    alignment best;
    int64_t corner; /* the score above and to the left of its next block */
} band_state;

/* A tile, or a block of one. */
typedef struct {
    const uint8_t *row_letters, *column_letters;
    edge *row_edges, *column_edges;
    band_state *bands;
    int64_t rows, columns;
    int64_t first_row, first_column; /* in the whole matrix */
} region;

typedef struct {
    int rows;
    int32_t letters[STRIP_ROWS];
    edge left[STRIP_ROWS];
    int32_t corner;
    int32_t best_score, best_row, best_column; /* within the strip */
} strip;

ANYWHERE int32_t larger(int32_t a, int32_t b) {
    return a > b ? a : b;
}

ANYWHERE int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

ANYWHERE int64_t parts(int64_t length, int64_t part) {
    return (length + part - 1) / part;
}

ANYWHERE alignment better(alignment a, alignment b) {
    bool ends_first = a.column != b.column ? a.column < b.column : a.row < b.row;
    return a.score > b.score || (a.score == b.score && ends_first) ? a : b;
}

static inline region tile_of(const sluice_call *call) {
    const sluice_tile *tiles = call->tiles;
    region tile = {(const uint8_t *)tiles[ROW_LETTERS].data,
                   (const uint8_t *)tiles[COLUMN_LETTERS].data,
                   (edge *)tiles[ROW_EDGES].data,
                   (edge *)tiles[COLUMN_EDGES].data,
                   (band_state *)tiles[BANDS].data,
                   tiles[ROW_LETTERS].shape[0],
                   tiles[COLUMN_LETTERS].shape[0],
                   tiles[ROW_LETTERS].origin[0],
                   tiles[COLUMN_LETTERS].origin[0]};
    return tile;
}

/* The rows from `first` up to `end` that an antidiagonal of a grid crosses. None, past the last. */
typedef struct {
    int64_t first, end;
} span;

static inline span rows_on(int64_t diagonal, int64_t rows, int64_t columns) {
    span crossed = {diagonal < columns ? 0 : diagonal - columns + 1, smaller(diagonal + 1, rows)};
    return crossed;
}

static inline span bands_on(const region *tile, int64_t diagonal) {
    return rows_on(diagonal, parts(tile->rows, BAND_ROWS), parts(tile->columns, BLOCK_COLUMNS));
}

ANYWHERE region block_of(const region *tile, int64_t diagonal, int64_t band) {
    int64_t row = band * BAND_ROWS, column = (diagonal - band) * BLOCK_COLUMNS;
    region block = {tile->row_letters + row,
                    tile->column_letters + column,
                    tile->row_edges + row,
                    tile->column_edges + column,
                    tile->bands + band,
                    smaller(tile->rows - row, BAND_ROWS),
                    smaller(tile->columns - column, BLOCK_COLUMNS),
                    tile->first_row + row,
                    tile->first_column + column};
    return block;
}

/* Reads the edge above the strip's own, so it comes before the strip above is stored. A strip past
 * the block's last row is empty. */
ANYWHERE strip load_strip(const region *block, int index) {
    int first = index * STRIP_ROWS;
    strip s = {(int)smaller(block->rows - first, STRIP_ROWS), {0}, {{0, 0}}, 0, 0, 0, 0};
    for (int i = 0; i < STRIP_ROWS; i++)
        if (i < s.rows) {
            s.letters[i] = block->row_letters[first + i];
            s.left[i] = block->row_edges[first + i];
        }
    if (s.rows > 0)
        s.corner = index == 0 ? (int32_t)block->bands->corner : block->row_edges[first - 1].score;
    return s;
}

/* Computes the strip's cells in one column, and returns the column's edge below them. */
ANYWHERE edge advance_strip(strip *s, int column, int32_t letter, edge above) {
    int32_t diagonal = s->corner;
    s->corner = above.score;
    for (int i = 0; i < STRIP_ROWS; i++)
        if (i < s->rows) {
            edge *left = &s->left[i];
            int32_t paired = diagonal + (s->letters[i] == letter ? MATCH : MISMATCH);
            diagonal = left->score;
            left->gap = larger(left->gap - GAP_EXTEND, left->score - GAP_OPEN);
            above.gap = larger(above.gap - GAP_EXTEND, above.score - GAP_OPEN);
            above.score = larger(larger(larger(paired, 0), left->gap), above.gap);
            left->score = above.score;
            if (above.score > s->best_score) {
                s->best_score = above.score;
                s->best_row = i;
                s->best_column = column;
            }
        }
    return above;
}

/* Returns the strip's best alignment. With a score of 0 it loses to the empty one. */
ANYWHERE alignment store_strip(const strip *s, const region *block, int index) {
    int first = index * STRIP_ROWS;
    for (int i = 0; i < STRIP_ROWS; i++)
        if (i < s->rows)
            block->row_edges[first + i] = s->left[i];
    if (index == 0)
        block->bands->corner = s->corner;
    alignment best = {s->best_score, block->first_row + first + s->best_row + 1,
                      block->first_column + s->best_column + 1};
    return best;
}

LINKED_WITH_C sluice_status align_tile_on_host(const sluice_call *call);
LINKED_WITH_C sluice_status align_tile_on_card(const sluice_call *call);

#endif
