/* A pair's value, from its block. */
#ifndef CONNECTOME_VALUES_H
#define CONNECTOME_VALUES_H

#include "kernels.h"

#include <common/teams/lanes.h>
#include <connectome/teams/fisher.h>

typedef struct {
    float at[RUN];
} __attribute__((aligned(16), may_alias)) run;

ELEMENTAL float within(float value, float limit) {
    value = value < limit ? value : limit;
    return value > -limit ? value : -limit;
}

ELEMENTAL float value_in(const block *of, int64_t row, int64_t column) {
    return within(of->dots[row * of->pitch + column], of->limit) *
           (of->row_factors[row] * of->column_factors[column]);
}

/* The same for RUN columns. Past the last, they are those of the first, so that loads need no
 * branch and several can be under way. */
ELEMENTAL run run_in(const block *of, int64_t row, int64_t column) {
    column = column < of->columns ? column : 0;
    run values = *(const run *)(of->dots + row * of->pitch + column);
    run factors = *(const run *)(of->column_factors + column);
    float row_factor = of->row_factors[row];
    UNROLLED_ON_CARD
    for (int i = 0; i < RUN; i++)
        values.at[i] = within(values.at[i], of->limit) * (row_factor * factors.at[i]);
    return values;
}

/* A bit for each that lies above the floor. */
ELEMENTAL unsigned hits_in(const run *values, float floor, bool absolute) {
    unsigned hits = 0;
    UNROLLED_ON_CARD
    for (int i = 0; i < RUN; i++)
        hits |= (unsigned)((absolute ? fabsf(values->at[i]) : values->at[i]) > floor) << i;
    return hits;
}

/* A bit for each column of a run that comes before `end`. */
ELEMENTAL unsigned columns_before(int64_t column, int64_t end) {
    int64_t count = end - column;
    return count <= 0 ? 0 : ~0U >> (32 - (count < RUN ? (int)count : RUN));
}

ELEMENTAL float reported(float value, bool as_fisher_z) {
    return as_fisher_z ? (float)fisher_z(value) : value;
}

ELEMENTAL int64_t strength_of(float value, const edge_rule *rule) {
    value = reported(value, rule->fisher_z);
    return llrintf((rule->absolute ? fabsf(value) : value) * (float)(1 << STRENGTH_BITS));
}

ELEMENTAL void add_edges(int64_t *sums, int64_t row, int64_t count, int64_t strength) {
    if (count > 0) {
        add_shared(&sums[2 * row], count);
        add_shared(&sums[2 * row + 1], strength);
    }
}

/* Whether a lane's key is above the cut, or is one of the first `ties` at it, which it uses up. */
ELEMENTAL bool passes_cut(bool is_there, uint32_t key, uint32_t cut, int64_t *ties) {
    bool is_tie = is_there && key == cut;
    if (team_any(is_tie)) {
        int count = 0;
        is_tie &= team_scan(is_tie, &count) < *ties;
        *ties -= count;
    }
    return is_tie || (is_there && key > cut);
}

#endif
