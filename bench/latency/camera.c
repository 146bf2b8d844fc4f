#include "camera.h"

#include "random.h"

#include <inttypes.h>
#include <stdlib.h>

/* So few bits that no step of the calibration rounds, whether or not it is fused. */
enum { COUNT_LEVELS = 4096, DARK_LEVELS = 256, LEAST_GAIN = 192, GAIN_LEVELS = 128 };

static const sluice_extent frame_extent = {SLUICE_F32, 2, {FRAME_EDGE, FRAME_EDGE}};

static sluice_status calibrate_on_cpu(const sluice_call *call) {
    const int64_t *counts = call->tiles[SLUICE_LANE_COUNTS].data;
    calibrate(calibration_of(call), call->tiles[SLUICE_LANE_INPUT].data,
              call->tiles[SLUICE_LANE_OUTPUT].data, counts[0], 0, 1);
    return SLUICE_OK;
}

camera *camera_create(void) {
    camera *made = malloc(sizeof *made);
    if (!made)
        return NULL;
    uint64_t position = random_start(0);
    for (int i = 0; i < STRIP_WINDOWS + FRAME_PIXELS; i++)
        made->strip[i] = (float)(random_bits(position++) % COUNT_LEVELS);
    for (int i = 0; i < FRAME_PIXELS; i++) {
        made->dark[i] = (float)(random_bits(position++) % DARK_LEVELS);
        made->gain[i] = (float)(LEAST_GAIN + random_bits(position++) % GAIN_LEVELS) / FRACTIONS;
    }
    made->states[DARK] = (sluice_lane_state){frame_extent, made->dark};
    made->states[GAIN] = (sluice_lane_state){frame_extent, made->gain};
    return made;
}

sluice_lane_settings camera_lane_settings(const camera *source) {
    static const sluice_operation operation = {
        .name = "calibrate", .cpu = calibrate_on_cpu, .cuda = IF_CUDA(calibrate_on_card)};
    static const sluice_lane_stage stage = {.operation = &operation};
    sluice_lane_settings settings = sluice_lane_settings_default();
    settings.input = settings.output = frame_extent;
    settings.stages = &stage;
    settings.stage_count = 1;
    settings.states = source->states;
    settings.state_count = CALIBRATION_STATE_COUNT;
    return settings;
}

const float *camera_frame(const camera *source, int lane, int64_t number) {
    return source->strip + (number + (int64_t)lane * (STRIP_WINDOWS / MAX_LANES)) % STRIP_WINDOWS;
}

/* In integers, and with no branch, so that it is vectorised. */
WITH_WIDE_VECTORS static int count_wrong_pixels(const camera *source, const float *frame,
                                                int64_t number, const float *result) {
    int wrong = 0;
    for (int row = 0; row < FRAME_EDGE; row++) {
        int tilt = (int)((number + row) % DITHER_PERIOD);
        for (int column = 0; column < FRAME_EDGE; column++) {
            int i = row * FRAME_EDGE + column;
            int signal = (int)frame[i] - (int)source->dark[i];
            int expected = signal * (int)(source->gain[i] * FRACTIONS) - tilt * column;
            wrong += result[i] * FRACTIONS != (float)expected;
        }
    }
    return wrong;
}

sluice_status camera_check(const camera *source, int lane, int64_t number, const float *result) {
    int wrong = count_wrong_pixels(source, camera_frame(source, lane, number), number, result);
    if (wrong == 0)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_DEVICE, "frame %" PRId64 " is wrong in %d of its %d pixels",
                       number, wrong, FRAME_PIXELS);
}
