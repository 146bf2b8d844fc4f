/* When a film's frames are taken, and how they are packed for the page. */
#ifndef APPS_REEL_H
#define APPS_REEL_H

#include "job/job.h"

enum { MAX_FRAMES = 41 };

typedef struct {
    job *run;
    int64_t first_tick, last_tick, stride;
    int64_t next_tick; /* INT64_MAX after the last frame */
    int64_t text_bytes;
} reel;

/* Frames are a multiple of `grain` ticks apart, but for the last. */
reel reel_start(job *run, int64_t first_tick, int64_t last_tick, int64_t grain);

/* Through zlib and base64, into a text that is the job's. */
sluice_status reel_pack(reel *frames, const void *bytes, size_t count, char **text);

/* Once a frame is packed. Those that pack badly are further apart, so that the page stays small. */
void reel_move_on(reel *frames, int64_t tick);

/* The first of the samples that lie `step` apart about the middle of a side. */
static inline int64_t first_sample(int64_t side, int64_t step) {
    return (side - 1) % step / 2;
}

/* One step for both sides of a slice, so that its cells stay square. */
int64_t sample_step(int64_t rows, int64_t columns, int64_t most_edge, int64_t most_samples);

#endif
