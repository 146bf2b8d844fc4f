#include "row_units.h"
#include "seed_units.h"

#include <sluice/lane_kernel.cuh>

namespace {

struct follow_frame {
    live_state state;

    __device__ __forceinline__ void operator()(const sluice_lane_frame &given) const {
        int crew = given.thread / SLUICE_LANE_BLOCK, thread = given.thread % SLUICE_LANE_BLOCK;
        int crews = min(state.shape.crews, given.threads / SLUICE_LANE_BLOCK);
        if (crew >= crews)
            return;
        const live_frame frame =
            frame_for(&state, given.input, given.output, given.frames_run, crew);
        for (int64_t member = thread; member < state.shape.members; member += SLUICE_LANE_BLOCK)
            take_member(&state, &frame, member);
        __syncthreads();
        for (int seed = thread / LANES; seed < state.shape.seeds; seed += SLUICE_LANE_BLOCK / LANES)
            follow_seed(&state, &frame, seed);
        __syncthreads();
        /* Warps are dealt to the crews in turn, so that they share even a small frame. */
        for (int64_t first = ((thread / LANES * crews + crew) * LANES + lane()) * RUN;
             first < state.shape.pitch; first += crews * SLUICE_LANE_BLOCK * RUN)
            follow_rows(&state, &frame, first);
    }
};

} // namespace

sluice_status live_maps_on_card(const sluice_call *call) {
    return sluice_lane_launch(call, follow_frame{state_of(call)});
}
