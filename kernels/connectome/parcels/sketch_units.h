#include "kernels.h"

#include <common/teams/lanes.h>

/* In fixed point. A value that is out of range counts as 0, and sets `is_bad`. */
ELEMENTAL int64_t term_at(const sketch_parameters *given, int64_t at, bool *is_bad) {
    float value = given->is_integer ? (float)((const int32_t *)given->data)[at]
                                    : ((const float *)given->data)[at];
    if (given->takes_roots)
        value = copysignf(sqrtf(fabsf(value)), value);
    bool fits = fabsf(value) <= 1e6F;
    *is_bad |= !fits;
    return (int64_t)((fits ? value : 0) * 0x1p20F);
}

ELEMENTAL int64_t with_sign(int32_t code, int64_t term) {
    return (1 - 2 * (code & 1)) * term;
}

/* Adds entry (i, j) to row j, for the rows i of one bucket: no two units meet. */
ELEMENTAL void mirror_bucket(const sketch_parameters *given, int64_t bucket) {
    int64_t *line = given->mirrored + bucket * given->panel_pitch;
    const int64_t *indptr = given->indptr;
    bool is_bad = false; /* sketch_row() reports it */
    FOR_SHARE (place, given->first == 0 ? given->panel_rows : 0)
        line[place] = 0;
    for (int64_t row = 0; row < given->rows; row++) {
        int32_t code = given->codes[given->first + row];
        if (code >> 1 != bucket)
            continue;
        team_meet();
        int64_t start = indptr[row] - indptr[0], count = indptr[row + 1] - indptr[row];
        FOR_SHARE (i, count) {
            int64_t place = given->indices[start + i] - given->panel_first;
            if (place >= 0 && place < given->panel_rows)
                line[place] += with_sign(code, term_at(given, start + i, &is_bad));
        }
    }
}
TEAM_KERNEL(mirror_bucket, sketch_parameters);

ELEMENTAL void add_term(int64_t *sums, int32_t code, int64_t term) {
    if (LANES == 1)
        sums[code >> 1] += with_sign(code, term);
    else
        add_shared(&sums[code >> 1], with_sign(code, term));
}

ELEMENTAL row_state add_row(const sketch_parameters *given, int64_t row, int64_t *sums) {
    bool has_bad_value = false, has_bad_index = false;
    if (given->indptr) {
        const int64_t *indptr = given->indptr;
        int64_t start = indptr[row] - indptr[0], count = indptr[row + 1] - indptr[row];
        int64_t lowest = given->mirrored ? given->first + row + 1 : 0;
        FOR_SHARE (i, count) {
            int32_t column = given->indices[start + i];
            if (column < lowest || column >= given->columns ||
                (i > 0 && column <= given->indices[start + i - 1]))
                has_bad_index = true;
            else
                add_term(sums, given->codes[column], term_at(given, start + i, &has_bad_value));
        }
    } else {
        FOR_SHARE (column, given->columns)
            add_term(sums, given->codes[column],
                     term_at(given, row * given->row_stride + column * given->column_stride,
                             &has_bad_value));
    }
    return team_any(has_bad_index)   ? ROW_BAD_INDEX
           : team_any(has_bad_value) ? ROW_BAD_VALUE
                                     : ROW_LIVE;
}

ELEMENTAL int64_t scaled(int64_t value, double factor) {
    return (int64_t)rint((double)value * factor);
}

/* False if they are all zeros. They are first cut down to where their squares add up exactly. */
ELEMENTAL bool scale_to_length(int64_t *sums, double length) {
    int64_t size = 0, squares = 0;
    FOR_SHARE (bucket, BUCKETS)
        size += sums[bucket] < 0 ? -sums[bucket] : sums[bucket];
    size = team_sum(size);
    if (size == 0)
        return false;
    double factor = 0x1p30 / (double)size;
    FOR_SHARE (bucket, BUCKETS) {
        sums[bucket] = scaled(sums[bucket], factor);
        squares += sums[bucket] * sums[bucket];
    }
    factor = length / sqrt((double)team_sum(squares));
    FOR_SHARE (bucket, BUCKETS)
        sums[bucket] = scaled(sums[bucket], factor);
    return true;
}

/* Adds this subject's share to the sketch, and the last subject finishes it. */
ELEMENTAL void sketch_row(const sketch_parameters *given, int64_t row) {
    int64_t *sums = given->sums + row * BUCKETS, place = given->first + row - given->panel_first;
    int16_t *sketch = given->sketches + row * BUCKETS;
    FOR_SHARE (bucket, BUCKETS)
        sums[bucket] = given->mirrored ? given->mirrored[bucket * given->panel_pitch + place] : 0;
    team_meet();
    row_state state = add_row(given, row, sums);
    team_meet();
    bool is_live = scale_to_length(sums, SKETCH_LENGTH / (double)given->subject_count);
    if (given->subject > 0) {
        FOR_SHARE (bucket, BUCKETS)
            sums[bucket] += sketch[bucket];
        if (given->subject == given->subject_count - 1)
            is_live = scale_to_length(sums, SKETCH_LENGTH);
    }
    FOR_SHARE (bucket, BUCKETS)
        sketch[bucket] = (int16_t)sums[bucket];
    if (lane() == 0)
        given->states[row] = (uint8_t)(state == ROW_LIVE && !is_live ? ROW_EMPTY : state);
}
TEAM_KERNEL(sketch_row, sketch_parameters);
