#include "row_units.h"
#include "seed_units.h"

WITH_WIDE_VECTORS static void follow_frame(const live_state state, const live_frame frame) {
    for (int64_t member = 0; member < state.shape.members; member++)
        take_member(&state, &frame, member);
    for (int seed = 0; seed < state.shape.seeds; seed++)
        follow_seed(&state, &frame, seed);
    for (int64_t first = 0; first < state.shape.pitch; first += RUN)
        follow_rows(&state, &frame, first);
}

sluice_status live_maps_on_host(const sluice_call *call) {
    const live_state state = state_of(call);
    const int64_t *counts = call->tiles[SLUICE_LANE_COUNTS].data;
    follow_frame(state, frame_for(&state, call->tiles[SLUICE_LANE_INPUT].data,
                                  call->tiles[SLUICE_LANE_OUTPUT].data, counts[1], 0));
    return SLUICE_OK;
}
