/* What the kernels on blocks and on lists of edges are given. Both gcc and nvcc compile this. */
#ifndef CONNECTOME_PAIR_KERNELS_H
#define CONNECTOME_PAIR_KERNELS_H

#include <common/teams/teams.h>
#include <on_both.h>

enum {
    COLUMN_UNIT = 32,    /* blocks start at multiples of it, and their rows are padded to one */
    MOST_SEGMENT = 4096, /* columns whose edges a row keeps together */
    STEP_ROOM = 128,     /* the most edges that a team adds to a list at once */
    TALLY_ROWS = 32,
    WINDOWS_AT_ONCE = 6,
    STRENGTH_BITS = 27, /* after the point: sums of integers do not depend on their order */
    HISTOGRAM_BINS = 4096
};

/* A pair's value is its dot product, kept within the limit, times its two factors. Those of dead
 * rows and of the padding are NaN, so no comparison selects them. */
typedef struct {
    float *dots;
    int64_t rows, columns, pitch;
    int64_t first_row, first_column;
    const float *row_factors, *column_factors; /* from the block's first */
    float limit;
} block;

/* A row's edges lie in segments. Segment s is from bounds[row * bounds_pitch + 2 * s] to the next
 * number, and has the columns from s * segment_columns on. */
typedef struct {
    int32_t *indices;
    float *data;
    int64_t *bounds;
    int64_t bounds_pitch, segment_count, segment_columns;
    int64_t first_row;
    bool is_upper; /* then the segments before the diagonal's are not there */
} edge_lists;

typedef struct {
    float floor; /* what is kept lies above it */
    bool absolute, fisher_z;
} edge_rule;

/* A unit is a row's part of a segment, with those of a row in turn. If the cursor passes the
 * capacity, only the lengths of the segments are right. */
typedef struct {
    block of;
    edge_rule rule;
    edge_lists lists;
    int64_t *cursor;
    int64_t capacity;
} keep_above_parameters;

/* A unit is a row, which has `room` entries and one segment, and meets its blocks in order. */
typedef struct {
    block of;
    edge_rule rule;
    edge_lists lists;
    float *floors;
    int64_t k, room;
    bool is_last;
} keep_best_parameters;

/* `sums` has each row's degree and strength. A unit is TALLY_ROWS x STEP_ROOM pairs. */
typedef struct {
    block of;
    edge_rule rule;
    int64_t *sums;
} tally_parameters;

/* A unit is a row. */
typedef struct {
    block of;
    bool fisher_z, has_diagonal;
    float *out;
    int64_t row_stride, column_stride;
} store_parameters;

/* Adds `count` more windows to each pair's mean and squared deviations. Their dot products are
 * `stride` apart. After the last, the block's become standard deviations. A unit is a row. */
typedef struct {
    block of;
    bool fisher_z;
    float *means, *squares;
    int64_t stride;
    int64_t before, count, window_count;
} vary_parameters;

/* Edges are ordered by keys, which compare as their values or magnitudes do. */
typedef struct {
    uint32_t key;               /* 0 keeps all */
    int64_t tie_row, tie_count; /* equal keys stay before that row, and so many in it */
} edge_cut;

/* A unit is a row, which gets its edges above the cut and those at it. */
typedef struct {
    edge_lists lists;
    uint32_t key;
    bool absolute;
    int64_t *counts;
} count_parameters;

/* A unit is a row. Its edges go to offsets[row] - offsets[0], and to `sums`: either may be NULL. */
typedef struct {
    edge_lists lists;
    edge_cut cut;
    edge_rule rule;
    const int64_t *offsets;
    int32_t *indices;
    float *data;
    int64_t *sums;
} gather_parameters;

/* A unit is HISTOGRAM_BINS values. Keys from `low` to `high` go to (key - low) >> shift,
 * or to the last bin if that is beyond it. */
typedef struct {
    const float *data;
    int64_t count;
    bool absolute;
    uint32_t low, high;
    int shift;
    int64_t *bins;
} histogram_parameters;

extern const team_kernel keep_above_kernel, keep_best_kernel, tally_kernel, store_kernel,
    vary_kernel, count_kernel, gather_kernel, histogram_kernel;

ON_BOTH uint32_t key_of(float value, bool absolute) {
    float_bits number = {value + 0.0f}; /* which turns -0 into 0 */
    return absolute || !(number.bits >> 31) ? number.bits | 1U << 31 : ~number.bits;
}

ON_BOTH float value_of_key(uint32_t key) {
    float_bits number;
    number.bits = key >> 31 ? key ^ 1U << 31 : ~key;
    return number.value;
}

/* Unit rows for the tensor cores: see card_split.h. */
typedef struct {
    const float *values;
    int64_t frames, pitch;
    bool is_second; /* operand */
    void *halves;
} split_parameters;

enum { SPLIT_SCALE = 256 };

ON_BOTH int64_t split_depth(int64_t frames) {
    return (frames + 7) / 8 * 24;
}

ON_BOTH int64_t split_pitch(int64_t frames) {
    return (split_depth(frames) + 63) / 64 * 64;
}

C_LINKAGE card_units split_on_card;

#endif
