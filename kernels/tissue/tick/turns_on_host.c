#include "turns.h"

#include <sizes.h>

typedef struct {
    float levels[LEVELS][LANES], laid[LANES][COMPONENTS];
    int counts[COLUMNS];
} piece_census;

/* Chemistry goes in vectors, and then the few patches that have a turn one by one. */
ELEMENTAL void play_lanes(const turns *work, const turn_row *at, int first, int count,
                          piece_census *census) {
    const rates given = work->given; /* a copy can be read ahead of the conditions on it */
    int32_t is_due[LANES];
#pragma GCC ivdep
    for (int lane = 0; lane < count; lane++) {
        patch here = load_patch(work, at, first + lane, false);
        react(&given, &here);
        store_patch(work, at, first + lane, &here);
        is_due[lane] = has_turn(&here);
    }
    int due[LANES], due_count = 0;
    for (int lane = 0; lane < count; lane++) {
        due[due_count] = lane;
        due_count += is_due[lane];
    }
    for (int i = 0; i < due_count; i++) {
        patch here = load_patch(work, at, first + due[i], true);
        play_turn(work, at, first + due[i], &here, census->laid[due[i]], census->counts);
        store_patch(work, at, first + due[i], &here);
    }
}

ELEMENTAL void count_lanes(const turns *work, const turn_row *at, int first, int count,
                           bool afterwards, piece_census *census) {
#pragma GCC ivdep
    for (int lane = 0; lane < count; lane++) {
        patch here = load_patch(work, at, first + lane, afterwards);
        UNROLLED
        for (int l = 0; l < LEVELS; l++)
            census->levels[l][lane] += here.level[l];
    }
    const uint32_t *words = (afterwards ? at->wishes : at->words) + first;
    uint32_t occupied = 0;
    for (int lane = 0; lane < count; lane++)
        occupied |= (uint32_t)(kind_of(words[lane]) != SLUICE_NO_CELL) << lane;
    for (; occupied; occupied &= occupied - 1)
        count_cell(census->counts, words[__builtin_ctz(occupied)]);
}

ELEMENTAL float halve(float *parts, int64_t stride) {
    UNROLLED
    for (int half = LANES / 2; half > 0; half /= 2)
        for (int lane = 0; lane < half; lane++)
            parts[lane * stride] += parts[(lane + half) * stride];
    return parts[0];
}

ELEMENTAL void play_piece(const turns *work, const turn_row *at, int start, float *sums) {
    piece_census census = {0};
    for (int first = start; first < least(start + PIECE, work->shape.columns); first += LANES) {
        int count = (int)least(LANES, work->shape.columns - first);
        if (work->only_counts) {
            count_lanes(work, at, first, count, false, &census);
        } else {
            play_lanes(work, at, first, count, &census);
            count_lanes(work, at, first, count, true, &census);
        }
    }
    for (int column = 0; column < COLUMNS; column++)
        sums[column] = (float)census.counts[column];
    for (int l = 0; l < LEVELS; l++)
        sums[l] = halve(census.levels[l], 1);
    for (int m = 0; m < COMPONENTS; m++)
        sums[SLUICE_NEW_COLLAGEN + m] = halve((float *)census.laid + m, COMPONENTS);
}

WITH_WIDE_VECTORS
static void play_row(const turns *restrict work, int64_t line) {
    const turn_row at = turn_row_of(work, (int)(work->first_plane + line / work->shape.rows),
                                    (int)(line % work->shape.rows));
    int64_t pieces = pieces_a_row(&work->shape);
    for (int piece = 0; piece < pieces; piece++)
        play_piece(work, &at, piece * PIECE, work->piece_sums + (line * pieces + piece) * COLUMNS);
}

static void sum_plane(const turns *work, int64_t plane) {
    for (int column = 0; column < COLUMNS; column++) {
        double parts[LANES];
        for (int part = 0; part < LANES; part++)
            parts[part] = sum_pieces(work, plane, part, column);
        enter_sum(work, plane, column, parts);
    }
}

void turns_on_host(const turns *work, int threads) {
#pragma omp parallel num_threads(threads)
    {
        /* A wound has more cells than the rest. */
#pragma omp for schedule(dynamic, 16)
        for (int64_t line = 0; line < work->planes * work->shape.rows; line++)
            play_row(work, line);
#pragma omp for nowait
        for (int64_t plane = 0; plane < work->planes; plane++)
            sum_plane(work, plane);
    }
}
