#include "cells.h"

#include <order.h>

/* Zero times a value is NaN unless that is finite. */
ELEMENTAL void check_finite_row(const means_parameters *given, int64_t row) {
    float zero = 0;
    if (!given->in.is_double && given->in.frame_stride == 1) {
        const float *values = (const float *)given->in.data + row * given->in.row_stride;
        SUMMING(zero)
        FOR_SHARE (t, given->frames)
            zero += 0 * values[t];
    } else {
        SUMMING(zero)
        FOR_SHARE (t, given->frames)
            zero += (float)(0 * cell_at(given->in, row, t));
    }
    zero = team_sum(zero);
    if (lane() == 0)
        given->is_finite[row] = zero == 0;
}
TEAM_KERNEL(check_finite_row, means_parameters);

/* Adds in the order of the rows, whatever the slabs. Neighbouring units take the same frames, which
 * are adjacent if the array has a volume for each frame. */
ELEMENTAL void add_members(const means_parameters *given, int64_t unit) {
    enum { OWN = SHORT_STRETCH / LANES };
    const row_set in = given->in;
    int64_t region = unit % given->regions, from = unit / given->regions * SHORT_STRETCH + lane();
    int64_t own = (given->frames - from + LANES - 1) / LANES, count = 0;
    int64_t first = count_below(given->members, given->member_count, region * given->rows);
    int64_t end = count_below(given->members, given->member_count, (region + 1) * given->rows);
    if (first == end && !given->is_first)
        return;
    double sums[OWN];
    UNROLLED_ON_CARD
    for (int64_t i = 0; i < OWN; i++)
        sums[i] = i < own && !given->is_first ? cell_at(given->sums, region, from + i * LANES) : 0;
    for (int64_t member = first; member < end; member++) {
        int64_t row = given->members[member] - region * given->rows;
        if (!given->is_finite[row])
            continue;
        count++;
        if (own >= OWN && !in.is_double && in.frame_stride == 1) {
            const float *values = (const float *)in.data + row * in.row_stride + from;
            UNROLLED_ON_CARD
            for (int64_t i = 0; i < OWN; i++)
                sums[i] += values[i * LANES];
        } else {
            UNROLLED_ON_CARD
            for (int64_t i = 0; i < OWN; i++)
                if (i < own)
                    sums[i] += cell_at(in, row, from + i * LANES);
        }
    }
    UNROLLED_ON_CARD
    for (int64_t i = 0; i < OWN; i++)
        if (i < own)
            set_cell(given->sums, region, from + i * LANES, sums[i]);
    if (from == 0)
        given->counts[region] += count;
}
TEAM_KERNEL(add_members, means_parameters);

ELEMENTAL void divide_region(const means_parameters *given, int64_t region) {
    double count = (double)given->counts[region];
    FOR_SHARE (t, count > 0 ? given->frames : 0)
        set_cell(given->sums, region, t, cell_at(given->sums, region, t) / count);
}
TEAM_KERNEL(divide_region, means_parameters);
