/* A crew's threads first take the members, and then a team follows each seed. Other crews may be
 * writing this frame's slot of the history, but not the older ones. */
#ifndef CONNECTOME_LIVE_SEED_UNITS_H
#define CONNECTOME_LIVE_SEED_UNITS_H

#include "frame.h"
#include "wear.h"

ELEMENTAL seed_member *members_of(const live_state *state, const live_frame *frame) {
    return state->members + frame->crew * state->shape.members;
}

ELEMENTAL void take_member(const live_state *state, const live_frame *frame, int64_t number) {
    seed_member *member = members_of(state, frame) + number;
    double value = value_at(state, frame->input, state->member_rows[number]);
    int32_t held = held_after(member->held, value, state->shape.window);
    bool counts = held == frames_within(state, frame->frames_run + 1);
    seed_member taken = {value, held, counts, counts != member->counts};
    *member = taken;
}

/* In one order at every age, so that constant rows have a constant sum. */
ELEMENTAL void add_members(const live_state *state, const live_frame *frame, int seed, int age) {
    int64_t first = state->seed_starts[seed];
    const seed_member *members = members_of(state, frame) + first;
    int slot = slot_at_age(state, frame, age);
    double sum = 0;
    FOR_SHARE (i, state->seed_starts[seed + 1] - first)
        if (members[i].counts)
            sum += age ? past_value(state, slot, state->member_rows[first + i]) : members[i].value;
    sum = team_sum(sum);
    if (lane() == 0)
        series_of_seed(state, frame, seed)[slot] = sum;
}

ELEMENTAL bool has_other_members(const live_state *state, const live_frame *frame, int seed) {
    int64_t first = state->seed_starts[seed];
    bool has_changed = false;
    FOR_SHARE (i, state->seed_starts[seed + 1] - first)
        has_changed |= members_of(state, frame)[first + i].has_changed;
    return team_any(has_changed);
}

/* Sets the sum and adds to the wear. Returns the scatter. */
ELEMENTAL double sum_series(const double *series, int count, seed_sums *sums) {
    double sum = 0, squares = 0;
    SUMMING(sum, squares)
    FOR_SHARE (t, count) {
        sum += series[t] - sums->anchor;
        squares += (series[t] - sums->anchor) * (series[t] - sums->anchor);
    }
    squares = team_sum(squares);
    sums->sum = team_sum(sum);
    sums->wear += squares;
    return scatter_of(sums->sum, squares, count);
}

ELEMENTAL void follow_seed(const live_state *state, const live_frame *frame, int seed) {
    const double *series = series_of_seed(state, frame, seed);
    int count = frames_within(state, frame->frames_run + 1);
    seed_sums sums = *sums_of_seed(state, frame, seed);
    sums.leaving = series[frame->slot] - sums.anchor;
    sums.is_renewed = has_other_members(state, frame, seed);
    team_meet();
    for (int age = 0; age < (sums.is_renewed ? count : 1); age++)
        add_members(state, frame, seed, age);
    team_meet();
    double scatter = sum_series(series, count, &sums);
    sums.is_renewed |= is_worn(sums.wear, scatter, count);
    if (sums.is_renewed) {
        sums.anchor = series[frame->slot];
        sums.wear = 0;
        scatter = sum_series(series, count, &sums);
    }
    sums.entering = series[frame->slot] - sums.anchor;
    sums.gain = gain_of(scatter);
    if (lane() == 0)
        *sums_of_seed(state, frame, seed) = sums;
}

#endif
