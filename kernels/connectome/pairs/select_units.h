/* From blocks to lists of edges, or to their sums. */
#include "values.h"

/* A lane's hits in a stretch are one word: RUN bits for each step of the team. */
enum { STEP = LANES * RUN, STEPS = 32 / RUN, STRETCH = STEP * STEPS };

/* Of the columns before `end`, less those from `gap` to the diagonal. */
ELEMENTAL unsigned hits_in_stretch(const block *of, int64_t row, int64_t from, int64_t end,
                                   int64_t gap, float floor, bool absolute) {
    int64_t diagonal = of->first_row + row - of->first_column, own = from + (int64_t)lane() * RUN;
    unsigned word = 0;
    UNROLLED_ON_CARD
    for (int step = 0; step < STEPS; step++) {
        run values = run_in(of, row, own + (int64_t)step * STEP);
        word |= hits_in(&values, floor, absolute) << step * RUN;
    }
    if (from + STRETCH <= end && (from > diagonal || from + STRETCH <= gap))
        return word;
    unsigned allowed = 0;
    for (int step = 0; step < STEPS; step++, own += STEP)
        allowed |= (columns_before(own, end) &
                    (~columns_before(own, diagonal + 1) | columns_before(own, gap)))
                   << step * RUN;
    return word & allowed;
}

/* Appends one step's hits at `at`, in the order of their columns. Returns the new end. */
ELEMENTAL int64_t append_step(const block *of, int64_t row, int64_t from, unsigned word, int step,
                              const edge_lists *lists, int64_t at) {
    unsigned hits = word >> step * RUN & ~0U >> (32 - RUN);
    if (!team_any(hits))
        return at;
    int total = 0;
    for (int64_t own = at + team_scan(bit_count(hits), &total); hits; hits &= hits - 1, own++) {
        int64_t column = from + (int64_t)step * STEP + (int64_t)lane() * RUN + lowest_bit(hits);
        lists->indices[own] = (int32_t)(of->first_column + column);
        lists->data[own] = value_in(of, row, column);
    }
    return at + total;
}

ELEMENTAL void keep_above(const keep_above_parameters *given, int64_t unit) {
    const block *of = &given->of;
    const edge_lists *lists = &given->lists;
    int width = (int)lists->segment_columns, lead = (int)of->first_column % width;
    int segments = (lead + (int)of->columns + width - 1) / width;
    int row = (int)unit / segments, part = (int)unit % segments;
    int64_t from = part ? part * width - lead : 0, end = (part + 1) * width - lead;
    end = end < of->columns ? end : of->columns;

    unsigned words[MOST_SEGMENT / STRETCH];
    int count = 0;
    UNROLLED_ON_CARD
    for (int i = 0; i < MOST_SEGMENT / STRETCH; i++) {
        int64_t start = from + (int64_t)i * STRETCH;
        words[i] = start < end ? hits_in_stretch(of, row, start, end, 0, given->rule.floor,
                                                 given->rule.absolute)
                               : 0;
        count += bit_count(words[i]);
    }
    count = team_sum(count);
    int64_t at = 0;
    if (lane() == 0) {
        int64_t *bounds = lists->bounds +
                          (of->first_row + row - lists->first_row) * lists->bounds_pitch +
                          2 * (int64_t)((int)of->first_column / width + part);
        bounds[0] = at = count > 0 ? add_shared(given->cursor, count) : 0;
        bounds[1] = at + count;
    }
    at = team_first(at);
    if (count == 0 || at + count > given->capacity)
        return;
    UNROLLED_ON_CARD
    for (int i = 0; i < MOST_SEGMENT / STRETCH; i++)
        for (int step = 0; step < STEPS; step++)
            at = append_step(of, row, from + (int64_t)i * STRETCH, words[i], step, lists, at);
}
TEAM_KERNEL(keep_above, keep_above_parameters);

ELEMENTAL int64_t keys_above(const float *data, int64_t count, uint32_t key, bool absolute) {
    int above = 0;
    SUMMING(above)
    FOR_SHARE (i, count)
        above += key_of(data[i], absolute) > key;
    return team_sum(above);
}

/* Leaves the k best of more than k, in their order. Returns what later edges must exceed. */
ELEMENTAL float cut_to_best(int32_t *indices, float *data, int64_t count, int64_t k,
                            bool absolute) {
    team_meet();
    uint32_t cut = 0;
    int64_t reaching = count;
    for (uint32_t bit = 1U << 31; bit && reaching > k; bit >>= 1) {
        int64_t found = keys_above(data, count, (cut | bit) - 1, absolute);
        if (found >= k) {
            cut |= bit;
            reaching = found;
        }
    }
    int64_t ties = k - keys_above(data, count, cut, absolute), kept = 0;
    for (int64_t i = lane(); i - lane() < count; i += LANES) {
        int32_t index = i < count ? indices[i] : 0;
        float value = i < count ? data[i] : 0;
        bool stays = passes_cut(i < count, key_of(value, absolute), cut, &ties);
        int total = 0;
        int64_t at = kept + team_scan(stays, &total);
        team_meet();
        if (stays) {
            indices[at] = index;
            data[at] = value;
        }
        kept += total;
    }
    team_meet();
    return value_of_key(cut);
}

ELEMENTAL void keep_best(const keep_best_parameters *given, int64_t row) {
    const block *of = &given->of;
    const edge_lists *lists = &given->lists;
    int64_t place = of->first_row + row - lists->first_row, base = place * given->room;
    int64_t *bounds = lists->bounds + place * lists->bounds_pitch;
    int64_t at = of->first_column > 0 ? bounds[1] : base;
    float floor = of->first_column > 0 ? given->floors[place] : -INFINITY;
    bool absolute = given->rule.absolute;
    for (int64_t from = 0; from < of->columns; from += STRETCH) {
        unsigned word = hits_in_stretch(of, row, from, of->columns,
                                        of->first_row + row - of->first_column, floor, absolute);
        bool ends = given->is_last && from + STRETCH >= of->columns;
        for (int step = 0; step < STEPS; step++) {
            at = append_step(of, row, from, word, step, lists, at);
            if (at - base > (ends && step == STEPS - 1 ? given->k : given->room - STEP_ROOM)) {
                floor = cut_to_best(lists->indices + base, lists->data + base, at - base, given->k,
                                    absolute);
                at = base + given->k;
            }
        }
    }
    team_meet();
    if (lane() == 0) {
        bounds[0] = base;
        bounds[1] = at;
        given->floors[place] = floor;
    }
}
TEAM_KERNEL(keep_best, keep_best_parameters);

/* Within a unit, a count rides in the low bits of its strength. */
enum { COUNT_ROOM = 2 * STEP_ROOM, ROWS_AT_ONCE = LANES > 1 ? 8 : 1 };

ELEMENTAL void add_packed(int64_t *sums, int64_t row, int64_t packed) {
    int64_t count = packed & (COUNT_ROOM - 1);
    add_edges(sums, row, count, (packed - count) / COUNT_ROOM);
}

ELEMENTAL void tally_step(const tally_parameters *given, int64_t first, int64_t column) {
    const block *of = &given->of;
    int64_t of_columns[RUN] = {0};
    for (int64_t top = first; top < first + TALLY_ROWS && top < of->rows; top += ROWS_AT_ONCE) {
        run values[ROWS_AT_ONCE];
        UNROLLED_ON_CARD
        for (int r = 0; r < ROWS_AT_ONCE; r++)
            values[r] = run_in(of, top + r < of->rows ? top + r : top, column);
        UNROLLED_ON_CARD
        for (int r = 0; r < ROWS_AT_ONCE; r++) {
            int64_t row = of->first_row + top + r, of_row = 0;
            unsigned hits = hits_in(&values[r], given->rule.floor, given->rule.absolute);
            if (!team_any(hits) || top + r >= of->rows)
                continue;
            hits &= columns_before(column, of->columns) &
                    ~columns_before(of->first_column + column, row + 1);
            UNROLLED_ON_CARD
            for (int i = 0; i < RUN; i++) {
                if (hits >> i & 1U) {
                    int64_t packed = strength_of(values[r].at[i], &given->rule) * COUNT_ROOM + 1;
                    of_columns[i] += packed;
                    of_row += packed;
                }
            }
            of_row = team_sum(of_row);
            if (lane() == 0)
                add_packed(given->sums, row, of_row);
        }
    }
    UNROLLED_ON_CARD
    for (int i = 0; i < RUN; i++)
        add_packed(given->sums, of->first_column + column + i, of_columns[i]);
}

ELEMENTAL void tally(const tally_parameters *given, int64_t unit) {
    int across = ((int)given->of.columns + STEP_ROOM - 1) / STEP_ROOM;
    for (int from = 0; from < STEP_ROOM; from += STEP)
        tally_step(given, (int64_t)((int)unit / across) * TALLY_ROWS,
                   (int)unit % across * STEP_ROOM + from + lane() * RUN);
}
TEAM_KERNEL(tally, tally_parameters);
