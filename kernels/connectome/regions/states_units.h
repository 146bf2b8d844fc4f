#include "cells.h"

ELEMENTAL void pack_row(const packing_parameters *given, int64_t unit) {
    int64_t size = given->size, window = unit / size, i = unit % size;
    const row_set in = moved_by(given->in, window * given->window_stride);
    float *packed = given->packed + window * given->pitch;
    int64_t before = i * size - i * (i + 1) / 2;
    FOR_RANGE (j, i + 1, size)
        packed[before + j - i - 1] = (float)cell_at(in, i, j);
    if (lane() == 0) {
        float diagonal = (float)cell_at(in, i, i);
        packed[size * (size - 1) / 2 + i] = isfinite(diagonal) ? diagonal : 0;
    }
}
TEAM_KERNEL(pack_row, packing_parameters);

ELEMENTAL double distance_to(const choosing_parameters *given, int64_t window, int64_t centre) {
    double dot = 0;
    for (int64_t part = 0; part < given->parts; part++)
        dot += given->dots[(part * given->windows + window) * given->groups * given->group_size +
                           centre];
    return given->squares[centre] - 2 * dot;
}

/* A centre must be nearer by more than rounding, so that ties go one way on every device. */
ELEMENTAL void choose_centres(const choosing_parameters *given, int64_t window) {
    const double rounding = 1e-13;
    FOR_SHARE (group, given->groups) {
        int64_t first = group * given->group_size;
        int32_t best = given->current ? given->current[group * given->current_pitch + window] : 0;
        best = best < 0 ? 0 : best;
        double nearest = distance_to(given, window, first + best);
        for (int32_t other = 0; other < given->group_size && !given->is_frozen; other++) {
            double distance = distance_to(given, window, first + other);
            if (distance < nearest - rounding * given->squares[first + other]) {
                nearest = distance;
                best = other;
            }
        }
        given->distances[group * given->distance_pitch + window] = nearest;
        if (given->next)
            given->next[group * given->next_pitch + window] = best;
    }
}
TEAM_KERNEL(choose_centres, choosing_parameters);

/* Only the windows that change their state touch the sums. */
ELEMENTAL void move_windows(const moving_parameters *given, int64_t unit) {
    stretch part = stretch_of(unit, given->width, SHORT_STRETCH);
    int64_t pitch = given->sum_pitch;
    double *__restrict__ sums = given->sums + given->slots[part.row] * given->states * pitch;
    const int32_t *current = given->current + part.row * given->current_pitch;
    const int32_t *next = given->next + part.row * given->next_pitch;
    for (int64_t state = 0; given->clears && state < given->states; state++)
        FOR_RANGE (column, part.from, part.to)
            sums[state * pitch + column] = 0;
    for (int64_t i = 0; i < given->windows; i++) {
        int64_t window = given->is_backwards ? given->windows - 1 - i : i;
        int64_t from = current[window], to = next[window];
        if (from == to)
            continue;
        const float *__restrict__ packed = given->packed + window * given->packed_pitch;
        FOR_RANGE (column, part.from, part.to)
            sums[to * pitch + column] += packed[column];
        FOR_RANGE (column, part.from, from < 0 ? 0 : part.to)
            sums[from * pitch + column] -= packed[column];
    }
}
TEAM_KERNEL(move_windows, moving_parameters);
