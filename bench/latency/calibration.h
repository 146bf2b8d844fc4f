/* The work on a frame: a wavefront sensor's pixels lose their dark level, get their flat-field
 * gain, and lose a tilt that changes with every frame, as a dither does. */
#ifndef BENCH_LATENCY_CALIBRATION_H
#define BENCH_LATENCY_CALIBRATION_H

#include <common/executor.h>
#include <sluice/lane.h>
#include <stdalign.h>

enum { FRAME_EDGE = 240, FRAME_PIXELS = FRAME_EDGE * FRAME_EDGE };

/* The lane's state buffers, each of a frame's extent. */
enum { DARK, GAIN, CALIBRATION_STATE_COUNT };

/* Gains and tilts are multiples of 1 / FRACTIONS. */
enum { FRACTIONS = 256, DITHER_PERIOD = 251 };

enum { QUAD = 4, FRAME_QUADS = FRAME_PIXELS / QUAD };

/* With these, 8 blocks of 1024 threads have a whole frame on the link at once. */
enum { QUADS_IN_FLIGHT = 2 };

typedef struct {
    alignas(16) float pixels[QUAD];
} quad;

typedef struct {
    const quad *dark, *gain;
} calibration;

static inline calibration calibration_of(const sluice_call *call) {
    const sluice_tile *states = call->tiles + SLUICE_LANE_STATE;
    const calibration found = {(const quad *)states[DARK].data, (const quad *)states[GAIN].data};
    return found;
}

/* Each row has its own tilt, so nothing waits for the frame's number before the pixels are asked
 * for: it crosses the link too. */
ELEMENTAL quad calibrate_quad(quad raw, quad dark, quad gain, int64_t number, int place) {
    int row = place * QUAD / FRAME_EDGE, column = place * QUAD % FRAME_EDGE;
    float tilt = (float)((number + row) % DITHER_PERIOD) / (float)FRACTIONS;
    quad result;
    UNROLLED
    for (int i = 0; i < QUAD; i++)
        result.pixels[i] =
            (raw.pixels[i] - dark.pixels[i]) * gain.pixels[i] - tilt * (float)(column + i);
    return result;
}

/* The share of one of `threads`. */
ELEMENTAL void calibrate(calibration state, const quad *input, quad *output, int64_t number,
                         int thread, int threads) {
    for (int first = thread; first < FRAME_QUADS; first += QUADS_IN_FLIGHT * threads) {
        quad raw[QUADS_IN_FLIGHT] = {{{0}}}, dark[QUADS_IN_FLIGHT] = {{{0}}},
             gain[QUADS_IN_FLIGHT] = {{{0}}};
        UNROLLED
        for (int i = 0; i < QUADS_IN_FLIGHT; i++) {
            int place = first + i * threads;
            if (place < FRAME_QUADS) {
                raw[i] = input[place];
                dark[i] = state.dark[place];
                gain[i] = state.gain[place];
            }
        }
        UNROLLED
        for (int i = 0; i < QUADS_IN_FLIGHT; i++) {
            int place = first + i * threads;
            if (place < FRAME_QUADS)
                output[place] = calibrate_quad(raw[i], dark[i], gain[i], number, place);
        }
    }
}

C_LINKAGE sluice_status calibrate_on_card(const sluice_call *call);

#endif
