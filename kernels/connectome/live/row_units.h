/* A thread takes RUN rows at once. Runs are loaded and stored whole, which on a card is 16 bytes at
 * a time. */
#ifndef CONNECTOME_LIVE_ROW_UNITS_H
#define CONNECTOME_LIVE_ROW_UNITS_H

#include "frame.h"
#include "wear.h"

#include <assert.h>
#include <connectome/teams/fisher.h>

static_assert(SLUICE_LIVE_PITCH(1) % RUN == 0, "a pitch is whole runs");

#define RUN_OF(type)                                                                               \
    struct __attribute__((aligned(16))) {                                                          \
        type at[RUN];                                                                              \
    }
typedef RUN_OF(double) doubles;
typedef RUN_OF(float) floats;
typedef RUN_OF(int32_t) integers;

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name to declare
#define FOR_RUN(index) UNROLLED_ON_CARD for (int index = 0; index < RUN; index++)

ELEMENTAL doubles load_values(const live_state *state, const void *values, int64_t first) {
    if (state->shape.is_double)
        return ((const doubles *)values)[first / RUN];
    floats narrow = ((const floats *)values)[first / RUN];
    doubles wide;
    FOR_RUN (i)
        wide.at[i] = narrow.at[i];
    return wide;
}

ELEMENTAL void store_history(const live_state *state, int64_t first, const doubles *wide) {
    if (state->shape.is_double) {
        ((doubles *)state->history)[first / RUN] = *wide;
        return;
    }
    floats narrow;
    FOR_RUN (i)
        narrow.at[i] = (float)wide->at[i];
    ((floats *)state->history)[first / RUN] = narrow;
}

/* Rows past the frame's end are zeros. */
ELEMENTAL doubles load_input(const live_state *state, const live_frame *frame, int64_t first) {
    if (first + RUN <= state->shape.rows)
        return load_values(state, frame->input, first);
    doubles last;
    FOR_RUN (i)
        last.at[i] = first + i < state->shape.rows ? value_at(state, frame->input, first + i) : 0;
    return last;
}

ELEMENTAL doubles *layer_at(const live_state *state, int layer, int64_t first) {
    return (doubles *)(state->sums + layer * state->shape.pitch + first);
}

/* A value that is not finite empties its row's window, which then fills as it did at the start.
 * Returns whether any row is worn. */
ELEMENTAL bool slide_sums(const live_state *state, const live_frame *frame, int64_t first) {
    int32_t window = state->shape.window;
    int64_t in_ring = frame->slot * state->shape.pitch + first;
    doubles entering = load_input(state, frame, first);
    doubles leaving = load_values(state, state->history, in_ring);
    doubles anchor = *layer_at(state, ANCHORS, first);
    integers before = *(integers *)(state->held + first), held;
    store_history(state, in_ring, &entering);
    int32_t is_filling = 0;
    FOR_RUN (i) {
        held.at[i] = held_after(before.at[i], entering.at[i], window);
        anchor.at[i] = before.at[i] == 0 ? entering.at[i] : anchor.at[i];
        entering.at[i] = held.at[i] > 1 ? entering.at[i] - anchor.at[i] : 0;
        leaving.at[i] = before.at[i] == window ? leaving.at[i] - anchor.at[i] : 0;
        is_filling |= held.at[i] != before.at[i];
    }
    if (is_filling) {
        *(integers *)(state->held + first) = held;
        *layer_at(state, ANCHORS, first) = anchor;
    }
    for (int seed = 0; seed < state->shape.seeds; seed++) {
        const seed_sums other = *sums_of_seed(state, frame, seed);
        doubles products = *layer_at(state, PRODUCTS + seed, first);
        FOR_RUN (i) {
            double change = entering.at[i] * other.entering - leaving.at[i] * other.leaving;
            products.at[i] = held.at[i] > 1 ? products.at[i] + change : 0;
        }
        *layer_at(state, PRODUCTS + seed, first) = products;
    }
    doubles sum = *layer_at(state, SUMS, first), squares = *layer_at(state, SQUARES, first);
    doubles wear = *layer_at(state, WEAR, first);
    int32_t any_worn = 0;
    FOR_RUN (i) {
        double largest = squares.at[i] + entering.at[i] * entering.at[i], count = held.at[i];
        sum.at[i] = count > 1 ? sum.at[i] + (entering.at[i] - leaving.at[i]) : 0;
        squares.at[i] = count > 1 ? largest - leaving.at[i] * leaving.at[i] : 0;
        wear.at[i] = count > 1 ? wear.at[i] + largest : 0;
        any_worn |= is_worn(wear.at[i], scatter_of(sum.at[i], squares.at[i], count), count);
    }
    *layer_at(state, SUMS, first) = sum;
    *layer_at(state, SQUARES, first) = squares;
    *layer_at(state, WEAR, first) = wear;
    return any_worn;
}

/* Of each row's values, less its anchor, over the frames that it holds: times those of `series`,
 * or else alone, and then it adds up `squares` too. The newest is the anchor, and adds nothing. */
ELEMENTAL doubles sum_ring(const live_state *state, const live_frame *frame, int64_t first,
                           const double *series, double series_anchor, doubles *squares) {
    doubles anchor = *layer_at(state, ANCHORS, first), sum = {{0}};
    integers held = *(integers *)(state->held + first);
    for (int age = 1; age < frames_within(state, frame->frames_run + 1); age++) {
        int slot = slot_at_age(state, frame, age);
        doubles past = load_values(state, state->history, slot * state->shape.pitch + first);
        double weight = series ? series[slot] - series_anchor : 1;
        FOR_RUN (i) {
            double value = age < held.at[i] ? past.at[i] - anchor.at[i] : 0;
            sum.at[i] += value * weight;
            if (!series)
                squares->at[i] += value * value;
        }
    }
    return sum;
}

ELEMENTAL void renew_sums(const live_state *state, const live_frame *frame, int64_t first) {
    doubles squares = {{0}};
    *layer_at(state, ANCHORS, first) =
        load_values(state, state->history, frame->slot * state->shape.pitch + first);
    *layer_at(state, SUMS, first) = sum_ring(state, frame, first, NULL, 0, &squares);
    *layer_at(state, SQUARES, first) = squares;
    *layer_at(state, WEAR, first) = squares;
    for (int seed = 0; seed < state->shape.seeds; seed++)
        *layer_at(state, PRODUCTS + seed, first) =
            sum_ring(state, frame, first, series_of_seed(state, frame, seed),
                     sums_of_seed(state, frame, seed)->anchor, &squares);
}

ELEMENTAL void write_maps(const live_state *state, const live_frame *frame, int64_t first) {
    double window = state->shape.window;
    doubles sum = *layer_at(state, SUMS, first), gain = *layer_at(state, SQUARES, first);
    integers held = *(integers *)(state->held + first);
    FOR_RUN (i)
        gain.at[i] = gain_of(held.at[i] == window ? scatter_of(sum.at[i], gain.at[i], window) : 0);
    for (int seed = 0; seed < state->shape.seeds; seed++) {
        const seed_sums other = *sums_of_seed(state, frame, seed);
        doubles products = *layer_at(state, PRODUCTS + seed, first);
        floats map;
        FOR_RUN (i) {
            double r = (window * products.at[i] - sum.at[i] * other.sum) * gain.at[i] * other.gain;
            products.at[i] = r > 1 ? 1 : r < -1 ? -1 : fabs(r) > 0 ? r : 0;
        }
        if (state->shape.fisher_z)
            FOR_RUN (i)
                products.at[i] = fisher_z(products.at[i]);
        FOR_RUN (i)
            map.at[i] = (float)products.at[i];
        *(floats *)(frame->maps + seed * state->shape.pitch + first) = map;
    }
}

/* Once the crew has followed the seeds. */
ELEMENTAL void follow_rows(const live_state *state, const live_frame *frame, int64_t first) {
    bool renews = slide_sums(state, frame, first);
    for (int seed = 0; seed < state->shape.seeds; seed++)
        renews |= sums_of_seed(state, frame, seed)->is_renewed;
    if (renews)
        renew_sums(state, frame, first);
    write_maps(state, frame, first);
}

#endif
