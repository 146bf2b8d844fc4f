/* The rules on a slab, and its census. Both gcc and nvcc compile this.
 *
 * Rows are taken in pieces. A piece's sums are made in LANES interleaved parts, which are then
 * halved, and a plane's are made from those in LANES parts again. No tile cuts a plane, so the bits
 * are the same everywhere. */
#ifndef TISSUE_TURNS_H
#define TISSUE_TURNS_H

#include "../model/rules.h"
#include "../slabs.h"

enum { LANES = 32, PIECE = 4 * LANES, COLUMNS = SLUICE_SERIES_COUNT };

ON_BOTH int64_t pieces_a_row(const layout *shape) {
    return (shape->columns + PIECE - 1) / PIECE;
}

typedef struct {
    layout shape;
    int64_t first_plane, planes;
    bool only_counts; /* no rule runs, and only the ledger is written */
    slab_run chemicals;
    slab matrix, stress, words;
    slab secreted, wishes; /* the chemicals and the words afterwards */
    float *piece_sums;     /* COLUMNS for each piece */
    double *ledger;        /* for each plane */
    int64_t ledger_stride;
    rates given;
} turns;

/* Where one row starts in each part. */
typedef struct {
    chemicals_at own;
    surroundings around; /* but for x */
    const float *stress;
    const uint32_t *words;
    float *matrix, *secreted;
    uint32_t *wishes;
    int64_t index;
    int z, y;
} turn_row;

ELEMENTAL chemicals_at chemicals_of_row(const turns *work, int plane, int row) {
    plane = mirrored(plane, (int)work->shape.planes);
    const slab *holder = slab_with(&work->chemicals, plane);
    chemicals_at found = {
        (const float *)row_in(holder, plane, 0, mirrored(row, (int)work->shape.rows)),
        holder->strides[FIELD]};
    return found;
}

ELEMENTAL turn_row turn_row_of(const turns *work, int plane, int row) {
    int across_y = work->shape.planes_along_y, across_z = !across_y;
    int away = !work->only_counts; /* a census has no neighbours */
    turn_row at;
    at.own = at.around.before[X] = at.around.after[X] = chemicals_of_row(work, plane, row);
    at.around.before[Z] = chemicals_of_row(work, plane - away * across_z, row - across_y);
    at.around.after[Z] = chemicals_of_row(work, plane + away * across_z, row + across_y);
    at.around.before[Y] = chemicals_of_row(work, plane - away * across_y, row - across_z);
    at.around.after[Y] = chemicals_of_row(work, plane + away * across_y, row + across_z);
    at.stress = (const float *)row_in(&work->stress, plane, 0, row);
    at.words = (const uint32_t *)row_in(&work->words, plane, 0, row);
    at.matrix = (float *)row_in(&work->matrix, plane, 0, row);
    at.secreted = (float *)row_in(&work->secreted, plane, 0, row);
    at.wishes = (uint32_t *)row_in(&work->wishes, plane, 0, row);
    at.index = patch_index(&work->shape, plane, row, 0);
    at.z = across_y ? row : plane;
    at.y = across_y ? plane : row;
    return at;
}

/* With `afterwards`, from where store_patch() puts it. */
ELEMENTAL patch load_patch(const turns *work, const turn_row *at, int x, bool afterwards) {
    patch here;
    UNROLLED
    for (int c = 0; c < CHEMICALS; c++)
        here.level[c] = afterwards ? at->secreted[c * work->secreted.strides[FIELD] + x]
                                   : at->own.first[c * at->own.stride + x];
    UNROLLED
    for (int m = 0; m < MATRIX_LEVELS; m++)
        here.level[CHEMICALS + m] = at->matrix[m * work->matrix.strides[FIELD] + x];
    here.stress = at->stress[x];
    here.word = at->words[x];
    return here;
}

ELEMENTAL void store_patch(const turns *work, const turn_row *at, int x, const patch *here) {
    UNROLLED
    for (int c = 0; c < CHEMICALS; c++)
        at->secreted[c * work->secreted.strides[FIELD] + x] = here->level[c];
    UNROLLED
    for (int m = 0; m < MATRIX_LEVELS; m++)
        at->matrix[m * work->matrix.strides[FIELD] + x] = here->level[CHEMICALS + m];
    at->wishes[x] = here->word;
}

ELEMENTAL void count_in(int *counts, int column) {
#ifdef __CUDACC__
    atomicAdd(&counts[column], 1);
#else
    counts[column]++;
#endif
}

/* `first` is the platelets' column, and the other kinds' follow it. */
ELEMENTAL void count_kind(int *counts, int first, sluice_cell kind) {
    if (kind != SLUICE_NO_CELL)
        count_in(counts, first + (int)kind - SLUICE_PLATELET);
}

ELEMENTAL void count_cell(int *counts, uint32_t word) {
    count_kind(counts, SLUICE_PLATELETS, kind_of(word));
    if (kind_of(word) == SLUICE_FIBROBLAST && word & ACTIVE)
        count_in(counts, SLUICE_ACTIVE_FIBROBLASTS);
}

ELEMENTAL uint32_t step_within(uint32_t word, int axis, int position, int64_t length) {
    return step_bits(axis, mirrored(position + step_of(word, axis), (int)length) - position);
}

/* Leaves a wish that points into the world. */
ELEMENTAL void play_turn(const turns *work, const turn_row *at, int x, patch *here,
                         float laid[COMPONENTS], int *counts) {
    const layout *shape = &work->shape;
    surroundings around = at->around;
    UNROLLED
    for (int axis = 0; axis < AXES; axis++) {
        around.before[axis].first += axis == X && x > 0 ? x - 1 : x;
        around.after[axis].first += axis == X && x + 1 < shape->columns ? x + 1 : x;
    }
    sluice_cell before = kind_of(here->word);
    take_turn(&work->given, at->index + x, &around, here, laid);
    uint32_t word = here->word;
    if (kind_of(word) != before) {
        count_kind(counts, SLUICE_PLATELET_DEATHS, before);
        count_kind(counts, SLUICE_PLATELET_ARRIVALS, kind_of(word));
    }
    here->word = (word & ~(uint32_t)STEP_BITS) |
                 step_within(word, Z, at->z, shape->planes_along_y ? shape->rows : shape->planes) |
                 step_within(word, Y, at->y, shape->planes_along_y ? shape->planes : shape->rows) |
                 step_within(word, X, x, shape->columns);
}

/* One part of a plane's sum. */
ELEMENTAL double sum_pieces(const turns *work, int64_t plane, int part, int column) {
    int64_t count = work->shape.rows * pieces_a_row(&work->shape);
    const float *sums = work->piece_sums + plane * count * COLUMNS + column;
    double total = 0;
    for (int64_t piece = part; piece < count; piece += LANES)
        total += (double)sums[piece * COLUMNS];
    return total;
}

ELEMENTAL void enter_sum(const turns *work, int64_t plane, int column, const double parts[LANES]) {
    double total = 0;
    for (int part = 0; part < LANES; part++)
        total += parts[part];
    work->ledger[plane * work->ledger_stride + column] = total;
}

C_LINKAGE void turns_on_host(const turns *work, int threads);
C_LINKAGE sluice_status turns_on_card(const turns *work, void *stream);

#endif
