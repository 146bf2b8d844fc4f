#include "calibration.h"

#include <sluice/lane_kernel.cuh>

namespace {

struct calibrate_frame {
    calibration state;

    __device__ void operator()(const sluice_lane_frame &frame) const {
        calibrate(state, static_cast<const quad *>(frame.input), static_cast<quad *>(frame.output),
                  frame.number, frame.thread, frame.threads);
    }
};

} // namespace

sluice_status calibrate_on_card(const sluice_call *call) {
    return sluice_lane_launch(call, calibrate_frame{calibration_of(call)});
}
