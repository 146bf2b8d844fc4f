/* Kernels on lists of edges. */
#include "values.h"

ELEMENTAL int64_t first_segment(const edge_lists *lists, int64_t row) {
    return lists->is_upper ? (lists->first_row + row) / lists->segment_columns : 0;
}

ELEMENTAL void count(const count_parameters *given, int64_t row) {
    const edge_lists *lists = &given->lists;
    const int64_t *bounds = lists->bounds + row * lists->bounds_pitch;
    int64_t above = 0, equal = 0, first = first_segment(lists, row);
    if (given->key == 0) {
        FOR_SHARE (s, lists->segment_count - first)
            above += bounds[2 * (first + s) + 1] - bounds[2 * (first + s)];
    } else {
        for (int64_t s = first; s < lists->segment_count; s++) {
            const float *data = lists->data + bounds[2 * s];
            FOR_SHARE (i, bounds[2 * s + 1] - bounds[2 * s]) {
                above += key_of(data[i], given->absolute) > given->key;
                equal += key_of(data[i], given->absolute) == given->key;
            }
        }
    }
    above = team_sum(above);
    equal = team_sum(equal);
    if (lane() == 0) {
        given->counts[2 * row] = above;
        given->counts[2 * row + 1] = equal;
    }
}
TEAM_KERNEL(count, count_parameters);

ELEMENTAL int64_t ties_in(const edge_cut *cut, int64_t row) {
    return row < cut->tie_row ? INT64_MAX : row == cut->tie_row ? cut->tie_count : 0;
}

ELEMENTAL void gather(const gather_parameters *given, int64_t row) {
    const edge_lists *lists = &given->lists;
    const int64_t *bounds = lists->bounds + row * lists->bounds_pitch;
    int64_t start = given->offsets ? given->offsets[row] - given->offsets[0] : 0;
    int64_t ties = ties_in(&given->cut, lists->first_row + row), kept = 0, strength = 0;
    for (int64_t s = first_segment(lists, row); s < lists->segment_count; s++) {
        int64_t end = bounds[2 * s + 1];
        for (int64_t i = bounds[2 * s] + lane(); i - lane() < end; i += LANES) {
            int32_t index = i < end ? lists->indices[i] : 0;
            float value = i < end ? lists->data[i] : 0;
            bool stays =
                passes_cut(i < end, key_of(value, given->rule.absolute), given->cut.key, &ties);
            int total = 0;
            int64_t at = start + kept + team_scan(stays, &total);
            kept += total;
            if (stays && given->offsets) {
                given->indices[at] = index;
                given->data[at] = reported(value, given->rule.fisher_z);
            }
            if (stays && given->sums) {
                int64_t term = strength_of(value, &given->rule);
                strength += term;
                add_edges(given->sums, index, 1, term);
            }
        }
    }
    strength = team_sum(strength);
    if (given->sums && lane() == 0)
        add_edges(given->sums, lists->first_row + row, kept, strength);
}
TEAM_KERNEL(gather, gather_parameters);

ELEMENTAL void histogram(const histogram_parameters *given, int64_t unit) {
    int64_t first = unit * HISTOGRAM_BINS, left = given->count - first, in_last = 0;
    FOR_SHARE (i, left < HISTOGRAM_BINS ? left : (int64_t)HISTOGRAM_BINS) {
        uint32_t key = key_of(given->data[first + i], given->absolute);
        uint32_t bin = (key - given->low) >> given->shift;
        if (key < given->low || key > given->high)
            continue;
        if (bin < HISTOGRAM_BINS - 1)
            add_shared(&given->bins[bin], 1);
        else
            in_last++;
    }
    in_last = team_sum(in_last);
    if (lane() == 0)
        add_shared(&given->bins[HISTOGRAM_BINS - 1], in_last);
}
TEAM_KERNEL(histogram, histogram_parameters);
