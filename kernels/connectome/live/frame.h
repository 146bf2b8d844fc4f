/* One frame as one crew sees it. */
#ifndef CONNECTOME_LIVE_FRAME_H
#define CONNECTOME_LIVE_FRAME_H

#include "state.h"

typedef struct {
    const void *input;
    float *maps;
    int64_t frames_run;
    int crew;
    int slot; /* in the rings, where it replaces the frame that leaves */
} live_frame;

ELEMENTAL live_frame frame_for(const live_state *state, const void *input, void *maps,
                               int64_t frames_run, int crew) {
    live_frame frame = {input, (float *)maps, frames_run, crew,
                        (int)(frames_run % state->shape.window)};
    return frame;
}

/* In the window once so many have run. */
ELEMENTAL int frames_within(const live_state *state, int64_t frames_run) {
    return frames_run < state->shape.window ? (int)frames_run : state->shape.window;
}

ELEMENTAL int slot_at_age(const live_state *state, const live_frame *frame, int age) {
    return frame->slot - age + (age > frame->slot ? state->shape.window : 0);
}

ELEMENTAL double value_at(const live_state *state, const void *values, int64_t index) {
    return state->shape.is_double ? ((const double *)values)[index]
                                  : ((const float *)values)[index];
}

ELEMENTAL double past_value(const live_state *state, int slot, int64_t row) {
    return value_at(state, state->history, slot * state->shape.pitch + row);
}

ELEMENTAL seed_sums *sums_of_seed(const live_state *state, const live_frame *frame, int seed) {
    return state->seeds + (int64_t)frame->crew * state->shape.seeds + seed;
}

ELEMENTAL double *series_of_seed(const live_state *state, const live_frame *frame, int seed) {
    return state->series + ((int64_t)frame->crew * state->shape.seeds + seed) * state->shape.window;
}

#endif
