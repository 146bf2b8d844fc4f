/* The frames of every lane, what a lane needs to calibrate them, and the check of its results. */
#ifndef BENCH_LATENCY_CAMERA_H
#define BENCH_LATENCY_CAMERA_H

#include "calibration.h"

enum { MAX_LANES = 4, MAX_FRAMES = 1000000 };

/* Frames are windows on one strip of random counts, each a pixel further on than the last. */
enum { STRIP_WINDOWS = 1 << 20 };

typedef struct {
    float strip[STRIP_WINDOWS + FRAME_PIXELS];
    float dark[FRAME_PIXELS], gain[FRAME_PIXELS];
    sluice_lane_state states[CALIBRATION_STATE_COUNT];
} camera;

/* The caller frees it. NULL if there is no memory. */
camera *camera_create(void);

/* The defaults, with the extents, the stage and the states. */
sluice_lane_settings camera_lane_settings(const camera *source);

const float *camera_frame(const camera *source, int lane, int64_t number);

/* Fails unless every pixel is exactly right. */
sluice_status camera_check(const camera *source, int lane, int64_t number, const float *result);

#endif
