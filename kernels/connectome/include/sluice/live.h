/* Seed correlation maps over a sliding window, brought up to date by a lane as each frame comes.
 * See docs/live.md. Link with libsluice_connectome. */
#ifndef SLUICE_LIVE_H
#define SLUICE_LIVE_H

#include <sluice/lane.h>

/* Its series is the mean of those of its rows that are finite throughout the window. */
typedef struct {
    const int64_t *rows; /* rising */
    int64_t count;
} sluice_live_seed;

typedef struct {
    sluice_type type;              /* of a frame: f32 or f64 */
    int64_t rows;                  /* the values in a frame, such as a mask's voxels */
    int64_t window;                /* frames, at least 3 */
    const sluice_live_seed *seeds; /* copied */
    int seed_count;
    bool fisher_z; /* values are atanh(r), at most 8.4 in size */
} sluice_live_maps;

/* The values from the start of one seed's map to the next one's. */
#define SLUICE_LIVE_PITCH(rows) (((rows) + 31) / 32 * 32)

/* Opens a lane whose input is a frame, and whose output is an f32 map for each seed: every row's
 * Pearson r with it over the last `window` frames that ran. A dropped frame is in no window. Maps
 * are zeros until the window is full, as is a row that is constant or not finite within it.
 *
 * The input, output, stages and states of `settings` are ignored, and NULL is the defaults. */
SLUICE_API sluice_status sluice_live_open(sluice_context *context, const sluice_live_maps *maps,
                                          const sluice_lane_settings *settings, sluice_lane **lane);

#endif
